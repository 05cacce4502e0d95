#ifndef TOOLS_CLI_RECORD_QUANTISER_H
#define TOOLS_CLI_RECORD_QUANTISER_H

#include <stddef.h>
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

/* Gives each of `pixels` that differs from `base` a colour of the palette. They are 0xRRGGBB. */
void quantiser_reduce(struct quantiser *quantiser, uint32_t *pixels, const uint32_t *base,
                      size_t count);

#endif
