#ifndef DRAW_IMAGE_H
#define DRAW_IMAGE_H

#include <stdint.h>

#include "base/resource.h"
#include "draw/attachment.h"

/* A decoded picture. It keeps its pixels, so any renderer can upload it at any time. */
struct image {
	struct resource resource;
	int width, height;               /* the size in the file, which is what clients see */
	int stored_width, stored_height; /* smaller if the picture was shrunk on load */
	uint8_t *pixels;                 /* packed rows of premultiplied R, G, B, A bytes */
	uint64_t serial;
	struct list attachments; /* attachment.link */
};

/* A clear image with one reference, or NULL if there is no memory for its pixels. */
struct image *image_create(int width, int height);

static inline struct image *image_from_resource(struct resource *resource)
{
	return (struct image *)resource;
}

#endif
