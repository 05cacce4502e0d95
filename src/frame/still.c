#include "frame/still.h"

#include <stdbool.h>
#include <string.h>

#include "base/pages.h"
#include "base/util.h"
#include "pixel/format.h"

struct still {
	struct scanstage_buffer buffer;
	struct scanstage_palette palette;
	_Alignas(64) uint8_t pixels[];
};

static size_t pixel_bytes(const struct scanstage_buffer *buffer)
{
	return buffer->stride * (size_t)buffer->height;
}

struct scanstage_buffer *still_create(int width, int height, enum scanstage_format format)
{
	struct scanstage_buffer buffer = {
		.width = width,
		.height = height,
		.stride = (size_t)width * pixel_size(format),
		.format = format,
	};
	struct still *still = pages_alloc(sizeof(*still) + pixel_bytes(&buffer));
	buffer.pixels = still->pixels;
	buffer.palette = format == SCANSTAGE_FORMAT_INDEXED8 ? &still->palette : NULL;
	still->palette.count = 1;
	still->buffer = buffer;
	return &still->buffer;
}

void still_destroy(struct scanstage_buffer *still)
{
	if (still)
		pages_free(still, sizeof(struct still) + pixel_bytes(still));
}

struct scanstage_buffer *still_resize(struct scanstage_buffer *still, int width, int height)
{
	if (!still || (still->width == width && still->height == height))
		return still;
	struct scanstage_buffer *resized = still_create(width, height, still->format);
	if (resized->palette)
		*resized->palette = *still->palette;
	size_t size = pixel_size(still->format);
	for (int y = 0; y < height; y++) {
		const uint8_t *from = pixel_row(still, y * still->height / height);
		uint8_t *to = pixel_row(resized, y);
		for (int x = 0; x < width; x++, to += size)
			memcpy(to, from + (size_t)(x * still->width / width) * size, size);
	}
	still_destroy(still);
	return resized;
}

uint32_t still_first_color(const struct scanstage_buffer *still)
{
	if (still->palette)
		return still->palette->colors[*pixel_row(still, 0)];
	uint8_t rgb[3];
	pixel_to_rgb_row(rgb, still->pixels, still->format, 1);
	return (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
}

/* Returns the colour's index, unless it is new and the palette is full. */
static uint8_t find_or_add(struct scanstage_palette *palette, uint32_t color)
{
	int index = 0;
	while (index < palette->count && palette->colors[index] != color)
		index++;
	if (index == palette->count && index < (int)LENGTH(palette->colors))
		palette->colors[palette->count++] = color;
	return (uint8_t)index;
}

void still_admit_colors(struct scanstage_buffer *still, const struct scanstage_palette *colors)
{
	if (!still->palette)
		return;
	struct scanstage_palette merged = { 0 };
	bool is_seen[256] = { false };
	uint8_t new_index[256] = { 0 };
	uint8_t *pixels = still->pixels;
	for (size_t i = 0, count = pixel_bytes(still); i < count; i++) {
		uint8_t index = pixels[i];
		if (!is_seen[index])
			new_index[index] = find_or_add(&merged, still->palette->colors[index]);
		is_seen[index] = true;
		pixels[i] = new_index[index];
	}
	for (int i = 0; i < colors->count; i++)
		find_or_add(&merged, colors->colors[i]);
	*still->palette = merged;
}
