#include "client/cli/screenshot.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/base64.h"
#include "client/cli/out_file.h"
#include "pixel/format.h"
#include "pixel/names.h"

#define MAX_SIDE 16384
#define NO_PICTURE "the daemon's answer holds no picture"

struct bytes {
	uint8_t *data;
	size_t size;
};

static bool decode_data(const json_t *result, struct bytes *bytes, struct error *error)
{
	const json_t *text = json_object_get(result, "data");
	size_t length = json_string_length(text);
	if (!json_is_string(text) || length % 4 != 0)
		return error_set(error, NO_PICTURE);
	bytes->data = base64_decode(json_string_value(text), length, &bytes->size);
	return bytes->data || error_set(error, NO_PICTURE);
}

bool screenshot_save(const json_t *result, const char *path, struct error *error)
{
	struct bytes bytes;
	if (!decode_data(result, &bytes, error))
		return false;
	struct out_file file;
	bool saved = out_file_open(&file, path, error);
	if (saved) {
		fwrite(bytes.data, 1, bytes.size, file.stream);
		saved = out_file_commit(&file, error);
	}
	free(bytes.data);
	return saved;
}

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
	palette->count = (int)MIN(json_array_size(colors), LENGTH(palette->colors));
	for (int i = 0; i < palette->count; i++) {
		const char *color = json_string_value(json_array_get(colors, (size_t)i));
		palette->colors[i] = color && *color ? (uint32_t)strtoul(color + 1, NULL, 16) : 0;
	}
}

/* How many square pixels the rows are wide on the glass. */
static int find_square_width(const json_t *result, const struct scanstage_buffer *buffer)
{
	double aspect = json_number_value(json_object_get(result, "aspect"));
	return aspect > 0 ? (int)CLAMP(round(buffer->height * aspect), 1, MAX_SIDE) : buffer->width;
}

/* Takes the middle pixel of each square, which undoes a whole-number scale and adds no colours. */
static void sample(const struct scanstage_buffer *buffer, int square_width, int shrink,
                   struct shot *shot)
{
	shot->width = howmany(square_width, shrink);
	shot->height = howmany(buffer->height, shrink);
	shot->pixels = xreallocarray(NULL, (size_t)shot->width * shot->height, sizeof(uint32_t));
	uint8_t *row = xreallocarray(NULL, (size_t)buffer->width, 3);
	uint32_t *to = shot->pixels;
	for (int y = 0; y < shot->height; y++) {
		pixel_read_rgb_row(row, buffer, MIN(y * shrink + shrink / 2, buffer->height - 1));
		for (int x = 0; x < shot->width; x++) {
			int column = (2 * x + 1) * shrink * buffer->width / (2 * square_width);
			const uint8_t *rgb = row + 3 * (size_t)MIN(column, buffer->width - 1);
			*to++ = (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
		}
	}
	free(row);
}

static void turn_left(struct shot *shot)
{
	uint32_t *turned =
		xreallocarray(NULL, (size_t)shot->width * shot->height, sizeof(uint32_t));
	uint32_t *to = turned;
	for (int x = shot->width - 1; x >= 0; x--)
		for (int y = 0; y < shot->height; y++)
			*to++ = shot->pixels[(size_t)y * shot->width + x];
	free(shot->pixels);
	*shot = (struct shot){ .width = shot->height, .height = shot->width, .pixels = turned };
}

bool screenshot_read_raw(json_t *result, int shrink, struct shot *shot, struct error *error)
{
	struct bytes bytes;
	if (!decode_data(result, &bytes, error))
		return false;
	struct scanstage_palette palette = { 0 };
	read_palette(json_object_get(result, "palette"), &palette);
	struct scanstage_buffer buffer = { .pixels = bytes.data, .palette = &palette };
	bool fits =
		read_layout(result, &buffer) && bytes.size == buffer.stride * (size_t)buffer.height;
	if (fits)
		sample(&buffer, find_square_width(result, &buffer), shrink, shot);
	json_int_t degrees = json_integer_value(json_object_get(result, "rotate")) % 360;
	for (; fits && degrees > 0; degrees -= 90)
		turn_left(shot);
	free(bytes.data);
	return fits || error_set(error, NO_PICTURE);
}
