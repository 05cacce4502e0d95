#ifndef PIXEL_PALETTE_H
#define PIXEL_PALETTE_H

#include <scanstage/buffer.h>

/* The first entry at the least straight-line distance in RGB from `color`, which is 0xRRGGBB. */
uint8_t palette_nearest(const struct scanstage_palette *palette, uint32_t color);

#endif
