#ifndef DRAW_IMAGE_H
#define DRAW_IMAGE_H

#include <stdint.h>

#include "base/list.h"
#include "base/resource.h"

/* A decoded picture. It keeps its pixels, so any renderer can upload it at any time. */
struct image {
	struct resource resource;
	int width, height;               /* the size in the file, which is what clients see */
	int stored_width, stored_height; /* smaller if the picture was shrunk on load */
	uint8_t *pixels;                 /* packed rows of premultiplied R, G, B, A bytes */
	struct list attachments;         /* image_attachment.link */
};

/* What a renderer keeps for an image. `destroy` is called when the image goes, and unlinks it. */
struct image_attachment {
	struct list link;
	const void *owner;
	void (*destroy)(struct image_attachment *attachment);
};

/* A clear image with one reference, or NULL if there is no memory for its pixels. */
struct image *image_create(int width, int height);

static inline struct image *image_from_resource(struct resource *resource)
{
	return (struct image *)resource;
}

#endif
