#ifndef ASSET_PICTURE_QUICK_SHRINKER_H
#define ASSET_PICTURE_QUICK_SHRINKER_H

#include "draw/image.h"

/*
 * A shrinker for what is left once a reader has halved a picture as often as it can. It takes whole
 * rows in order, and is several times as fast, but its means may be off by two levels.
 */
struct quick_shrinker;

static inline bool quick_shrinker_suits(const struct image *image, int width, int height)
{
	return width <= MIN(2 * image->stored_width, UINT16_MAX) &&
	       height <= MIN(2 * image->stored_height, UINT16_MAX);
}

/* The size is that of the source. */
struct quick_shrinker *quick_shrinker_create(struct image *image, int width, int height);
void quick_shrinker_destroy(struct quick_shrinker *shrinker);

/* Where to write a row, before it is added. */
uint8_t *quick_shrinker_lend_row(struct quick_shrinker *shrinker, int y);
void quick_shrinker_add_row(struct quick_shrinker *shrinker, int y);

#endif
