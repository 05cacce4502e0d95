#ifndef SHELL_CROP_H
#define SHELL_CROP_H

#include "scene/core/node.h"

/* How far a drift enlarges a picture at most. */
#define DRIFT_ZOOM 1.16

/* A node that shows a part of a picture smoothly, and may drift about within that part. */
struct crop {
	struct node node;
	struct image *image;
	struct rect source;
	struct vec2 size;
	int64_t drift_time; /* that it takes to cross; 0 if it stands still */
	uint64_t seed;      /* picks the way */
};

/* Keeps a reference to the image. It shows nothing until it is placed. */
struct crop *crop_add(struct object *parent, struct image *image);
/* With all of the picture laid over `whole`, shows what falls in `area`. */
void crop_place(struct crop *crop, struct rect whole, struct rect area);

#endif
