#ifndef DRAW_REGION_H
#define DRAW_REGION_H

#include "draw/geometry.h"

/* Each costs draw calls of its own. */
#define MAX_REGION_BOXES 8

/* A few boxes, which may overlap, around all that was added to them. Empty when zeroed. */
struct region {
	int count;
	struct box boxes[MAX_REGION_BOXES];
};

#define REGION_OF(...) ((struct region){ 1, { __VA_ARGS__ } })

void region_add(struct region *region, struct box box);
/* Joins the boxes that overlap. */
void region_separate(struct region *region);
/* Overlaps count twice. */
int region_area(const struct region *region);

#endif
