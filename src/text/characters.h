#ifndef TEXT_CHARACTERS_H
#define TEXT_CHARACTERS_H

#include "text/breaks.h"
#include "text/font.h"

/* What is known of a text before it has a size. */

struct character {
	struct font *font; /* borrowed */
	uint32_t script;
	uint8_t level;           /* in Unicode's bidirectional algorithm: odd runs from the right */
	uint8_t paragraph_level; /* 0 or 1 */
	enum line_break break_before;
};

struct characters {
	uint32_t *codes; /* the only control character is '\n' */
	struct character *items;
	size_t count;
};

/*
 * `fonts` ends with NULL, and the default ones come after it. Bad UTF-8 becomes U+FFFD. Returns
 * false, and leaves it zeroed, while something that it needs loads in the background.
 */
bool characters_init(struct characters *characters, const char *text, struct font *const *fonts,
                     bool needs_breaks);
void characters_finish(struct characters *characters);

/* A quick look. If it is false, all of the text runs from the left. */
bool text_may_run_from_right(const char *text);

#endif
