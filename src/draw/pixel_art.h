#ifndef DRAW_PIXEL_ART_H
#define DRAW_PIXEL_ART_H

#include "draw/image.h"

/* Whether it has few colours with hard edges between them, which blending or dither would spoil. */
bool image_is_pixel_art(const struct image *image);

#endif
