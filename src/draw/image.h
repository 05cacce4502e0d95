#ifndef DRAW_IMAGE_H
#define DRAW_IMAGE_H

#include <stdint.h>

#include "base/resource.h"
#include "draw/attachment.h"
#include "draw/palette.h"

#define INDICES_PER_PIXEL 4
/* So that the indices fit in one piece of a texture. */
#define MAX_INDEXED_HEIGHT 2046
#define MAX_INDEXED_WIDTH (INDICES_PER_PIXEL * MAX_INDEXED_HEIGHT)

/* A decoded picture. It keeps its pixels, so any renderer can upload it at any time. */
struct image {
	struct resource resource;
	int width, height;               /* the size in the file, which is what clients see */
	int stored_width, stored_height; /* smaller if the picture was shrunk on load */
	uint8_t *pixels;                 /* packed rows of premultiplied R, G, B, A bytes */
	struct palette *palette;         /* of an indexed file, with its transparency; or NULL */
	struct image *indices; /* a byte each, as pixels; NULL if it was shrunk or is too large */
	uint64_t serial;
	struct list attachments; /* attachment.link */
};

/* A clear image with one reference, or NULL if there is no memory for its pixels. */
struct image *image_create(int width, int height);

/* Makes a picture indexed, with room for indices if it can keep them. False if memory runs out. */
bool image_set_palette(struct image *image, const struct color *colors, int count);

static inline struct image *image_from_resource(struct resource *resource)
{
	return (struct image *)resource;
}

#endif
