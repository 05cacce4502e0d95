#include "draw/image.h"

#include <string.h>

#include "base/alloc.h"

static void destroy(struct resource *resource)
{
	struct image *image = image_from_resource(resource);
	attachments_finish(&image->attachments);
	resource_unref((struct resource *)image->palette);
	resource_unref((struct resource *)image->indices);
	for (size_t i = 1; i < image->frames.count; i++)
		resource_unref(&image->frames.items[i].image->resource);
	array_finish(&image->frames);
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

void image_add_frame(struct image *image, struct image *frame, int64_t duration)
{
	size_t count = image->frames.count;
	int64_t start = count ? image->frames.items[count - 1].end : 0;
	*array_push(&image->frames) = (struct image_frame){ frame, start + duration };
	frame->is_frame = true;
	if (frame != image)
		image->resource.bytes += sizeof(*frame) + frame->resource.bytes;
}

static const struct image_frame *first_ending_after(const struct image *image, int64_t time)
{
	size_t low = 0, high = image->frames.count - 1;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (image->frames.items[middle].end > time)
			high = middle;
		else
			low = middle + 1;
	}
	return &image->frames.items[low];
}

struct image *image_frame_at(struct image *image, int64_t elapsed, int64_t *next_change)
{
	*next_change = 0;
	if (!image_is_animated(image))
		return image;

	const struct image_frame *last = &image->frames.items[image->frames.count - 1];
	int64_t play = MAX(elapsed, 0) / last->end;
	if (image->plays && play >= image->plays)
		return last->image;
	const struct image_frame *frame = first_ending_after(image, elapsed - play * last->end);
	if (frame != last || play + 1 != image->plays)
		*next_change = play * last->end + frame->end;
	return frame->image;
}
