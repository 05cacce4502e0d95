#ifndef TOOLS_CLI_RECORD_QUANTISER_H
#define TOOLS_CLI_RECORD_QUANTISER_H

#include <stdint.h>

/* One of a GIF's 256 is left for "unchanged". */
#define QUANTISER_COLORS 255

/*
 * Chooses colours for one frame after another. An entry of the palette stays as it is until another
 * colour would be of far more use, and nothing is dithered, so that moving things do not shimmer.
 */
struct quantiser;

struct quantiser *quantiser_create(void);
void quantiser_destroy(struct quantiser *quantiser);

/* For each frame: count its pixels, which are 0xRRGGBB, fit the palette, then map them. */
void quantiser_count(struct quantiser *quantiser, uint32_t color);
void quantiser_fit(struct quantiser *quantiser);
uint32_t quantiser_map(const struct quantiser *quantiser, uint32_t color);

#endif
