#ifndef RENDER_PACKER_H
#define RENDER_PACKER_H

#include "base/array.h"
#include "draw/geometry.h"

/* Hands out rectangles of a page, on shelves of like height. They are given back all at once. */
struct packer {
	int width, height;
	ARRAY(struct box) shelves; /* the free part of each */
};

void packer_reset(struct packer *packer, int width, int height);
void packer_finish(struct packer *packer);
/* Finds the `x` and `y` for a box of the given size, if there is room. */
bool packer_place(struct packer *packer, struct box *box);
/* The height of the band below the last shelf. */
int packer_free_height(const struct packer *packer);

#endif
