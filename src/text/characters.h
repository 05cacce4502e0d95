#ifndef TEXT_CHARACTERS_H
#define TEXT_CHARACTERS_H

#include "draw/color.h"
#include "text/breaks.h"
#include "text/font.h"

/* What is known of a text before it has a size. */

struct character {
	struct font *font; /* borrowed */
	uint32_t script;
	uint8_t level;           /* in Unicode's bidirectional algorithm: odd runs from the right */
	uint8_t paragraph_level; /* 0 or 1 */
	bool has_color;          /* from a tag */
	struct color color;
	enum line_break break_before;
	uint32_t number; /* from 0, as a reader counts: accents and such share their letter's */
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
                     bool needs_breaks, bool is_marked);
void characters_finish(struct characters *characters);

/* As a reader counts them. It needs no font. */
size_t characters_count(const char *text, bool is_marked);

/* A quick look. If it is false, all of the text runs from the left. */
bool text_may_run_from_right(const char *text);

#endif
