#include "draw/image.h"

#include "base/alloc.h"

static void destroy(struct resource *resource)
{
	struct image *image = image_from_resource(resource);
	attachments_finish(&image->attachments);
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
