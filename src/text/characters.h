#ifndef TEXT_CHARACTERS_H
#define TEXT_CHARACTERS_H

#include "text/font.h"

/* What is known of a text before it has a size. */

struct character {
	struct font *font; /* borrowed */
	uint32_t script;
	uint8_t level;    /* 0: left to right; 1: right to left; 2: a number within that */
	bool starts_word; /* a line may be broken before it */
};

struct characters {
	uint32_t *codes; /* the only control character is '\n' */
	struct character *items;
	size_t count;
};

/* `fonts` ends with NULL, and the default ones come after it. Bad UTF-8 becomes U+FFFD. */
void characters_init(struct characters *characters, const char *text, struct font *const *fonts);
void characters_finish(struct characters *characters);

static inline bool character_is_space(uint32_t code)
{
	return code == ' ' || code == 0x3000;
}

#endif
