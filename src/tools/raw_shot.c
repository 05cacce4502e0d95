#include "tools/raw_shot.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/base64.h"
#include "pixel/names.h"

#define MAX_SIDE 16384

static bool read_layout(json_t *result, struct scanstage_buffer *buffer)
{
	const char *format;
	if (json_unpack(result, "{si si ss}", "width", &buffer->width, "height", &buffer->height,
	                "format", &format) < 0 ||
	    MIN(buffer->width, buffer->height) < 1 || MAX(buffer->width, buffer->height) > MAX_SIDE)
		return false;
	for (buffer->format = 0; format_names[buffer->format]; buffer->format++) {
		buffer->stride = (size_t)buffer->width * pixel_size(buffer->format);
		if (strcmp(format_names[buffer->format], format) == 0)
			return true;
	}
	return false;
}

static void read_palette(const json_t *colors, struct scanstage_palette *palette)
{
	palette->count = LENGTH(palette->colors);
	for (int i = 0; i < palette->count; i++) {
		const char *color = json_string_value(json_array_get(colors, (size_t)i));
		palette->colors[i] = color && *color ? (uint32_t)strtoul(color + 1, NULL, 16) : 0;
	}
}

static int find_square_width(const json_t *result, const struct scanstage_buffer *buffer)
{
	double aspect = json_number_value(json_object_get(result, "aspect"));
	return aspect > 0 ? (int)CLAMP(round(buffer->height * aspect), 1, MAX_SIDE) : buffer->width;
}

bool raw_shot_init(struct raw_shot *shot, json_t *result, const char *data, size_t length)
{
	*shot = (struct raw_shot){ .buffer.palette = &shot->palette };
	struct scanstage_buffer *buffer = &shot->buffer;
	if (!read_layout(result, buffer))
		return false;
	read_palette(json_object_get(result, "palette"), &shot->palette);
	shot->square_width = find_square_width(result, buffer);
	shot->quarter_turns = (int)(json_integer_value(json_object_get(result, "rotate")) / 90 & 3);

	size_t size;
	buffer->pixels = base64_decode(data, length, &size);
	if (buffer->pixels && size == buffer->stride * (size_t)buffer->height)
		return true;
	raw_shot_finish(shot);
	return false;
}

void raw_shot_finish(struct raw_shot *shot)
{
	free(shot->buffer.pixels);
}

uint32_t *raw_shot_turn_back(uint32_t *pixels, int *width, int *height)
{
	int columns = *width, rows = *height;
	uint32_t *turned = xreallocarray(NULL, (size_t)columns * rows, sizeof(*turned));
	uint32_t *to = turned;
	for (int x = columns - 1; x >= 0; x--)
		for (int y = 0; y < rows; y++)
			*to++ = pixels[(size_t)y * columns + x];
	free(pixels);
	*width = rows;
	*height = columns;
	return turned;
}
