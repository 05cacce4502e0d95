#include "draw/image.h"

#include <string.h>

#include "base/alloc.h"
#include "draw/list.h"

_Static_assert(MAX_INDEXED_HEIGHT == MAX_PIECE_SIZE, "a pass reads one piece");

static void destroy(struct resource *resource)
{
	struct image *image = image_from_resource(resource);
	attachments_finish(&image->attachments);
	resource_unref((struct resource *)image->palette);
	resource_unref((struct resource *)image->indices);
	free(image->pixels);
	free(image);
}

struct image *image_create(int width, int height)
{
	size_t count = (size_t)width * (size_t)height;
	uint8_t *pixels = calloc(count, 4);
	if (!pixels)
		return NULL;

	struct image *image = xcalloc(1, sizeof(*image));
	*image = (struct image){
		.resource = { .references = 1, .bytes = 4 * count, .destroy = destroy },
		.width = width,
		.height = height,
		.stored_width = width,
		.stored_height = height,
		.pixels = pixels,
	};
	image->serial = attachments_init(&image->attachments);
	return image;
}

bool image_set_palette(struct image *image, const struct color *colors, int count)
{
	image->palette = palette_create();
	image->palette->count = count;
	memcpy(image->palette->colors, colors, (size_t)count * sizeof(*colors));
	image->resource.bytes += image->palette->resource.bytes;
	if (image->stored_width != image->width || image->stored_height != image->height ||
	    image->width > MAX_INDEXED_WIDTH || image->height > MAX_INDEXED_HEIGHT)
		return true;

	image->indices = image_create(howmany(image->width, INDICES_PER_PIXEL), image->height);
	if (image->indices)
		image->resource.bytes += image->indices->resource.bytes;
	return image->indices != NULL;
}
