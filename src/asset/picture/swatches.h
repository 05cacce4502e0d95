#ifndef ASSET_PICTURE_SWATCHES_H
#define ASSET_PICTURE_SWATCHES_H

#include "asset/picture/shrinker.h"
#include "base/error.h"

/* Gathers a picture's distinct colours in reading order, whatever order its rows come in. */
struct swatches {
	struct palette *palette;
	uint64_t first_seen[MAX_PALETTE_COLORS]; /* ascending */
};

/* Takes straight alpha, and leaves out clear pixels. Fails once there are too many colours. */
bool swatches_add_row(struct swatches *swatches, const struct picture_row *row,
                      struct error *error);

#endif
