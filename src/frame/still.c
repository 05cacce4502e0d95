#include "frame/still.h"

#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"
#include "base/util.h"
#include "pixel/enlarge.h"
#include "pixel/format.h"

/* The pixels follow the rest, from the start of a cache line. */
#define HEADER_SIZE roundup(sizeof(struct still), 64)

static size_t pixel_bytes(const struct scanstage_buffer *buffer)
{
	return buffer->stride * (size_t)buffer->height;
}

struct still *still_create(struct scanout scanout, enum scanstage_format format)
{
	struct scanstage_buffer buffer = {
		.width = scanout.width,
		.height = scanout.height,
		.stride = (size_t)scanout.width * pixel_size(format),
		.format = format,
	};
	struct still *still = pages_alloc(HEADER_SIZE + pixel_bytes(&buffer));
	buffer.pixels = (char *)still + HEADER_SIZE;
	buffer.palette = format == SCANSTAGE_FORMAT_INDEXED8 ? &still->palette : NULL;
	still->palette.count = 1;
	still->buffer = buffer;
	still->box = scanout.box;
	return still;
}

void still_destroy(struct still *still)
{
	if (still)
		pages_free(still, HEADER_SIZE + pixel_bytes(&still->buffer));
}

struct still *still_reserve(struct still **still, struct scanout scanout,
                            enum scanstage_format format)
{
	if (!*still || !scanout_equal(still_scanout(*still), scanout)) {
		still_destroy(*still);
		*still = still_create(scanout, format);
	}
	return *still;
}

void still_copy(struct still *to, const struct still *from)
{
	struct rect all = { 0, 0, to->buffer.width, to->buffer.height };
	struct box box = box_from_rect(
		rect_round_out(rect_map(rect_from_box(from->box), rect_from_box(to->box), all)));
	pixel_enlarge(&to->buffer, box.x, box.y, box.width, box.height, &from->buffer);
}

uint32_t still_first_color(const struct still *still)
{
	struct scanstage_buffer corner = still->buffer;
	corner.width = 1;
	uint8_t rgb[3];
	pixel_read_rgb_row(rgb, &corner, 0);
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

void still_admit_colors(struct still *still, const struct scanstage_palette *colors)
{
	if (!still->buffer.palette)
		return;
	struct scanstage_palette merged = { 0 };
	bool is_seen[256] = { false };
	uint8_t new_index[256] = { 0 };
	uint8_t *pixels = still->buffer.pixels;
	for (size_t i = 0, count = pixel_bytes(&still->buffer); i < count; i++) {
		uint8_t index = pixels[i];
		if (!is_seen[index])
			new_index[index] = find_or_add(&merged, still->palette.colors[index]);
		is_seen[index] = true;
		pixels[i] = new_index[index];
	}
	for (int i = 0; i < colors->count; i++)
		find_or_add(&merged, colors->colors[i]);
	still->palette = merged;
}
