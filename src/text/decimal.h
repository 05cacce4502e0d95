#ifndef TEXT_DECIMAL_H
#define TEXT_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

#define MAX_DECIMAL_DIGITS 18
#define MAX_DECIMAL_UNITS INT64_C(999999999999999999)
#define DECIMAL_TEXT_SIZE 24

/* A number as people write it. Unlike a double, it holds 0.1 and any score exactly. */
struct decimal {
	int64_t units; /* of its last place */
	int places;    /* after the point */
};

/* Takes 12, -1.5, .5 and 1e6, with any space around. Decimals that do not fit are cut off. */
bool decimal_parse(struct decimal *number, const char *text);
/* Returns the length. */
int decimal_spell(struct decimal number, char text[static DECIMAL_TEXT_SIZE]);

/* Halves round away from zero. Fails if it would have too many digits. */
bool decimal_set_places(struct decimal *number, int places);
/* Gives both the same places, which are as many as fit. */
void decimals_align(struct decimal *a, struct decimal *b);
/* Fails if the whole part would have too many digits. */
bool decimal_add(struct decimal *sum, struct decimal more);

#endif
