/* GLES 2.0 repeats a texture, or has mipmaps of it, only if its sides are powers of two. */
#include <string.h>

#include "asset/model/reader.h"
#include "asset/picture/picture.h"

#define MAX_MODEL_TEXTURE_SIDE 1024
#define MAX_MODEL_TEXELS 64000000
/* Pixel art that must be stretched gets at least this side, so that its pixels stay even. */
#define STRETCHED_SIDE 256

static int side_for(int side)
{
	int power = 1;
	while (power < side)
		power *= 2;
	return power == side ? side : CLAMP(power, STRETCHED_SIDE, MAX_MODEL_TEXTURE_SIDE);
}

static void stretch(struct model_texture *texture, const struct image *image)
{
	uint8_t *to = texture->pixels;
	for (int y = 0; y < texture->height; y++) {
		size_t row = (size_t)((2 * y + 1) * image->stored_height / (2 * texture->height));
		for (int x = 0; x < texture->width; x++, to += 4) {
			size_t column =
				(size_t)((2 * x + 1) * image->stored_width / (2 * texture->width));
			memcpy(to, image->pixels + 4 * (row * (size_t)image->stored_width + column),
			       4);
			texture->has_alpha |= to[3] < 255;
		}
	}
}

/* Puts the next mipmap after this one, and returns it. */
static uint8_t *halve(uint8_t *from, size_t width, size_t height)
{
	uint8_t *next = from + 4 * width * height, *to = next;
	size_t across = width > 1 ? 4 : 0, down = height > 1 ? 4 * width : 0;
	for (size_t y = 0; y < height; y += 2) {
		for (size_t x = 0; x < width; x += 2) {
			const uint8_t *at = from + 4 * (y * width + x);
			for (int channel = 0; channel < 4; channel++, at++)
				*to++ = (uint8_t)((*at + at[across] + at[down] + at[across + down] +
				                   2) /
				                  4);
		}
	}
	return next;
}

static bool add_image(struct model_reader *reader, const struct image *image)
{
	struct model_texture texture = { .width = side_for(image->stored_width),
		                         .height = side_for(image->stored_height) };
	size_t width = (size_t)texture.width, height = (size_t)texture.height;
	size_t bytes = 4 * (width * height * 4 / 3 + width + height);
	reader->texels += width * height;
	if (reader->texels > MAX_MODEL_TEXELS)
		return error_set(reader->error,
		                 "a model's textures may have %d million pixels in all",
		                 MAX_MODEL_TEXELS / 1000000);
	if (!memory_reserve(reader->input->claim, bytes, reader->error))
		return false;
	texture.pixels = xcalloc(bytes, 1);
	stretch(&texture, image);
	for (uint8_t *level = texture.pixels; width * height > 1;) {
		level = halve(level, width, height);
		width = MAX(width / 2, 1);
		height = MAX(height / 2, 1);
	}
	*array_push(&reader->model->textures) = texture;
	reader->model->resource.bytes += bytes;
	return true;
}

bool model_add_texture(struct model_reader *reader, const struct asset_bytes *picture, int *number)
{
	*number = 0;
	if (reader->lacks_neighbours || !picture || !picture->data)
		return true;
	struct asset_input input = *reader->input;
	input.query = &(struct asset_query){ .kind = ASSET_IMAGE,
		                             .path = input.query->path,
		                             .fit_width = MAX_MODEL_TEXTURE_SIDE,
		                             .fit_height = MAX_MODEL_TEXTURE_SIDE };
	input.copy = picture->data;
	input.size = (off_t)picture->size;
	/* Its stream would belong to the main thread. */
	if (picture->size >= 3 && memcmp(picture->data, "GIF", 3) == 0)
		return error_set(reader->error, "a texture cannot be a GIF; save it as PNG");
	struct image *image = picture_decode(&input, reader->error);
	bool ok = image && add_image(reader, image);
	resource_unref((struct resource *)image);
	*number = (int)reader->model->textures.count;
	return ok;
}
