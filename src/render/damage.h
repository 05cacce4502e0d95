#ifndef RENDER_DAMAGE_H
#define RENDER_DAMAGE_H

#include "draw/list.h"
#include "draw/region.h"

#define MAX_TILES_ACROSS 64

/*
 * Finds what changes from one draw list to the next. Each tile of the canvas has a hash of the
 * quads that touch it, in their order, so nodes need no dirty flags. Empty when zeroed.
 */
struct damage {
	uint64_t version; /* counts the lists that differed from the one before */
	int width, height;
	int shift, columns, rows; /* a tile's side is 1 << shift */
	uint64_t hashes[MAX_TILES_ACROSS * MAX_TILES_ACROSS];
	uint64_t changed_in[MAX_TILES_ACROSS * MAX_TILES_ACROSS]; /* a version */
	ARRAY(struct box) bounds; /* of the quads, in the order of the list's keys */
};

void damage_finish(struct damage *damage);

void damage_update(struct damage *damage, const struct draw_list *list);
/* Next, the same for the list's screen views. The two count their versions together. */
void damage_update_screen(struct damage *screen, struct damage *canvas,
                          const struct draw_list *list, int width, int height);
/* Makes a new version in which everything has changed. */
void damage_all(struct damage *damage);
/* What a picture of `version` lacks. Version 0 lacks it all. */
struct region damage_since(const struct damage *damage, uint64_t version);

#endif
