#ifndef DRAW_PIXEL_ART_H
#define DRAW_PIXEL_ART_H

#include "draw/image.h"

/* Whether it has few colours with hard edges between them, which blending or dither would spoil. */
bool image_is_pixel_art(const struct image *image);
/* Whether it is lossy, or else an opaque still of many colours in slopes, which would band. */
bool image_is_photograph(struct image *image);
/* By a sample of its pixels. */
bool image_looks_opaque(const struct image *image);

#endif
