#ifndef DRAW_BLUR_H
#define DRAW_BLUR_H

#include "draw/image.h"

/*
 * A small, opaque, blurred and dimmed copy with one reference, to enlarge behind the picture. NULL
 * if there is no memory, or only a GPU can read the picture.
 */
struct image *image_blurred(const struct image *image);

#endif
