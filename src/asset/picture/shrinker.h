#ifndef ASSET_PICTURE_SHRINKER_H
#define ASSET_PICTURE_SHRINKER_H

#include "draw/image.h"

/* Some of a picture's row: `count` RGBA pixels that lie `step` apart, the first at `x`, `y`. */
struct picture_row {
	uint8_t *pixels;
	int x, y, step, count;
};

/*
 * Fills an image's stored pixels from the premultiplied rows of a larger picture. Each becomes the
 * mean of the area that it covers, so nothing aliases and no row need be kept.
 */
struct shrinker;

/*
 * The size is that of the source. `in_order` promises whole rows from top to bottom. Returns NULL
 * if memory runs out.
 */
struct shrinker *shrinker_create(struct image *image, int width, int height, bool in_order);
void shrinker_destroy(struct shrinker *shrinker);

void shrinker_add_row(struct shrinker *shrinker, const struct picture_row *row);
/* Completes the image, once every pixel has been added exactly once. */
void shrinker_flush(struct shrinker *shrinker);

#endif
