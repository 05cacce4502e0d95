#ifndef DRAW_ORDER_H
#define DRAW_ORDER_H

#include <stddef.h>
#include <stdint.h>

/* A quad's place in the drawing order. */
struct draw_key {
	int64_t layer; /* higher on top */
	double depth;  /* nearer on top */
	size_t quad;   /* later on top */
};

/* Stable, and unlike qsort it never allocates. `space` has room for as many keys. */
void draw_keys_sort(struct draw_key *keys, size_t count, struct draw_key *space);

#endif
