#ifndef TEXT_CLUSTERS_H
#define TEXT_CLUSTERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SOFT_HYPHEN 0xad
#define ZERO_WIDTH_SPACE 0x200b
#define NON_JOINER 0x200c
#define WORD_JOINER 0x2060
#define BYTE_ORDER_MARK 0xfeff

/* What a reader takes for one character: a letter with its accents, a flag, a joined emoji. */
struct cluster {
	const uint32_t *codes;
	size_t count;
};

/* The first of a text that ends with 0. */
struct cluster cluster_at(const uint32_t *codes);
/* Whether it is meant to be a picture in colour. */
bool cluster_is_emoji(struct cluster cluster);

/* It steers direction, breaks or shaping, and needs no glyph. */
bool code_is_invisible(uint32_t code);
bool code_is_mark(uint32_t code);
/* It has a capital and a small form. */
bool code_is_cased(uint32_t code);

static inline bool code_is_space(uint32_t code)
{
	return code == ' ' || code == 0x3000;
}

static inline bool code_is_in(uint32_t code, uint32_t first, uint32_t last)
{
	return code >= first && code <= last;
}

/* `set` ends with 0. */
static inline bool code_is_one_of(uint32_t code, const uint_least32_t *set)
{
	while (*set && *set != code)
		set++;
	return *set;
}

#endif
