#ifndef RENDER_DITHER_H
#define RENDER_DITHER_H

#include <scanstage/buffer.h>

#include "render/texture.h"

/* Lookup textures, which spare a GPU the arithmetic. Each is left empty if there is no memory. */

/* The 4x4 Bayer matrix, repeating, as the bytes 8, 24 and so on up to 248. */
void dither_init_thresholds(struct texture *texture);
/*
 * For RGB565 or RGB332: a column for each byte, and a row for each threshold. A channel gives the
 * byte that shows, or if `packed`, that channel's bits of the pixel.
 */
void dither_init_levels(struct texture *texture, enum scanstage_format format, bool packed);

#endif
