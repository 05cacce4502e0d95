#include "draw/image.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"

#define MAX_COARSE_SIDE 256
#define MIN_COARSE_SIDE 16

static void destroy(struct resource *resource)
{
	struct image *image = image_from_resource(resource);
	attachments_finish(&image->attachments);
	if (image->original)
		image->original->release(image->original);
	if (image->stream)
		image->stream->release(image->stream);
	image_drop_coarse(image);
	free(image->path);
	resource_unref((struct resource *)image->buffer);
	resource_unref(image->video);
	resource_unref((struct resource *)image->palette);
	resource_unref((struct resource *)image->indices);
	for (size_t i = 1; !image->stream && i < image->frames.count; i++)
		resource_unref(&image->frames.items[i].image->resource);
	array_finish(&image->frames);
	free(image->pixels);
	free(image);
}

static struct image *create(int width, int height)
{
	struct image *image = xcalloc(1, sizeof(*image));
	*image = (struct image){
		.resource = { .references = 1, .destroy = destroy },
		.width = width,
		.height = height,
		.stored_width = width,
		.stored_height = height,
	};
	image->serial = attachments_init(&image->attachments);
	return image;
}

struct image *image_create(int width, int height)
{
	size_t count = (size_t)width * (size_t)height;
	uint8_t *pixels = calloc(count, 4);
	if (!pixels)
		return NULL;
	struct image *image = create(width, height);
	image->pixels = pixels;
	image->resource.bytes = 4 * count;
	return image;
}

struct image *image_from_buffer(struct pixel_buffer *buffer, int width, int height)
{
	struct image *image = create(width, height);
	image_set_buffer(image, buffer);
	return image;
}

void image_set_buffer(struct image *image, struct pixel_buffer *buffer)
{
	struct pixel_buffer *old = image->buffer;
	if (buffer == old)
		return;
	image->buffer = (struct pixel_buffer *)resource_ref(&buffer->resource);
	attachments_finish(&image->attachments);
	resource_unref((struct resource *)old);
	image->stored_width = buffer->quarter_turns % 2 ? buffer->height : buffer->width;
	image->stored_height = buffer->quarter_turns % 2 ? buffer->width : buffer->height;
	image->serial = next_serial();
}

bool image_set_palette(struct image *image, const struct color *colors, int count)
{
	image->palette = palette_create();
	image->palette->count = count;
	memcpy(image->palette->colors, colors, (size_t)count * sizeof(*colors));
	image->resource.bytes += image->palette->resource.bytes;
	if (image->stored_width != image->width || image->stored_height != image->height)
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

enum image_detail image_want(struct image *image, double scale, bool is_cut)
{
	if (image->original && image->original->is_drawing)
		return image->original->enlarge(
			image->original,
			(int)fmin(fmax(round(scale * image->width), 1), INT16_MAX));
	/* Either side may have been rounded down. */
	double width = fmin(ceil(scale * image->width) - 1, image->width);
	if (!image->original || (!is_cut && scale < 1 && width <= image->stored_width))
		return DETAIL_ENOUGH;
	/* What is not lossy may be pixel art. */
	if ((is_cut || (scale >= 1 && !image->is_lossy)) && image_can_be_exact(image))
		return image->original->enlarge(image->original, 0);
	return image->original->enlarge(image->original, (int)width + 1);
}

void image_enlarge(struct image *image, struct image *larger)
{
	SWAP(image->pixels, larger->pixels);
	SWAP(image->indices, larger->indices);
	SWAP(image->stored_width, larger->stored_width);
	SWAP(image->stored_height, larger->stored_height);
	SWAP(image->resource.bytes, larger->resource.bytes);
	SWAP(image->serial, larger->serial);
	/* The textures go with the old pixels, so those can be drawn until the new are uploaded. */
	list_insert_after(&image->attachments, &larger->attachments);
	list_remove(&image->attachments);
	image_drop_coarse(image);
	image->coarse = larger;
}

/* The mean of four pixels of the part that `x`, `y` of `coarse` stands for. */
static void sample(uint8_t *to, const struct image *image, const struct image *coarse, int x, int y)
{
	unsigned sums[4] = { 2, 2, 2, 2 };
	for (int i = 0; i < 4; i++) {
		int64_t u = (4 * x + 1 + i % 2 * 2) * (int64_t)image->stored_width /
		            (4 * (int64_t)coarse->stored_width);
		int64_t v = (4 * y + 1 + i / 2 * 2) * (int64_t)image->stored_height /
		            (4 * (int64_t)coarse->stored_height);
		for (int channel = 0; channel < 4; channel++)
			sums[channel] += image->pixels[4 * (v * image->stored_width + u) + channel];
	}
	for (int channel = 0; channel < 4; channel++)
		to[channel] = (uint8_t)(sums[channel] / 4);
}

struct image *image_coarse(struct image *image)
{
	int side = MAX(image->stored_width, image->stored_height);
	if (image->coarse || image->buffer || side <= MIN_COARSE_SIDE)
		return image->coarse;
	int divisor = MAX(howmany(side, MAX_COARSE_SIDE), 2);
	struct image *coarse = image_create(howmany(image->stored_width, divisor),
	                                    howmany(image->stored_height, divisor));
	if (!coarse)
		return NULL;
	coarse->width = image->width;
	coarse->height = image->height;
	uint8_t *to = coarse->pixels;
	for (int y = 0; y < coarse->stored_height; y++)
		for (int x = 0; x < coarse->stored_width; x++, to += 4)
			sample(to, image, coarse, x, y);
	return image->coarse = coarse;
}

void image_drop_coarse(struct image *image)
{
	resource_unref((struct resource *)image->coarse);
	image->coarse = NULL;
}

int image_frame_at(const struct image *image, int64_t elapsed)
{
	size_t low = 0, high = image->frames.count - 1;
	lldiv_t plays = lldiv(MAX(elapsed, 0), image->frames.items[high].end);
	if (image->plays && plays.quot >= image->plays)
		return (int)high;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (image->frames.items[middle].end > plays.rem)
			high = middle;
		else
			low = middle + 1;
	}
	return (int)low;
}
