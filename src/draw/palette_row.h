#ifndef DRAW_PALETTE_ROW_H
#define DRAW_PALETTE_ROW_H

#include "draw/image.h"

/*
 * One row of MAX_PALETTE_COLORS pixels, with straight alpha, for a shader to look indices up in:
 * `own`, with the colours of `swap` as far as that goes. The alpha is always that of `own`.
 * It is made when first asked for, and lasts as long as both do. `swap` may be NULL.
 */
struct image *palette_row_get(struct palette *own, struct palette *swap);

#endif
