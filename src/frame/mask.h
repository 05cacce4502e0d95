#ifndef FRAME_MASK_H
#define FRAME_MASK_H

#include <scanstage/buffer.h>

#include "draw/image.h"

/*
 * Fills the GREY8 `mask` with the brightness of `image`, stretched smoothly and turned clockwise.
 * What is transparent counts as black.
 */
void mask_fill(const struct scanstage_buffer *mask, const struct image *image, int quarter_turns);

#endif
