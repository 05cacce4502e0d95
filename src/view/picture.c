#include "view/picture.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/base64.h"
#include "pixel/format.h"
#include "pixel/names.h"

#define MAX_SIDE 16384

/* Returns NULL unless `text` is exactly `size` bytes. */
static uint8_t *decode_pixels(const char *text, size_t length, size_t size)
{
	size_t found;
	uint8_t *bytes = base64_decode(text, length, &found);
	if (bytes && found == size)
		return bytes;
	free(bytes);
	return NULL;
}

static bool find_format(const char *name, enum scanstage_format *format)
{
	for (*format = 0; format_names[*format]; ++*format)
		if (strcmp(format_names[*format], name) == 0)
			return true;
	return false;
}

static struct scanstage_palette read_palette(const json_t *colors)
{
	struct scanstage_palette palette = { .count = LENGTH(palette.colors) };
	for (int i = 0; i < palette.count; i++) {
		const char *color = json_string_value(json_array_get(colors, i));
		if (color && *color == '#')
			palette.colors[i] = (uint32_t)strtoul(color + 1, NULL, 16);
	}
	return palette;
}

/* A quarter turn against the clock. */
static void turn_back(struct picture *picture)
{
	struct picture old = *picture;
	picture->width = old.height;
	picture->height = old.width;
	picture->square_width = old.square_height;
	picture->square_height = old.square_width;
	uint32_t *to = xreallocarray(NULL, (size_t)old.width * old.height, sizeof(*to));
	picture->pixels = to;
	for (int x = old.width - 1; x >= 0; x--)
		for (int y = 0; y < old.height; y++)
			*to++ = old.pixels[y * old.width + x];
	free(old.pixels);
}

static struct picture *stand_upright(const struct scanstage_buffer *shot, double aspect,
                                     int quarter_turns)
{
	struct picture *picture = xcalloc(1, sizeof(*picture));
	*picture = (struct picture){
		.width = shot->width,
		.height = shot->height,
		.pixels = xcalloc((size_t)shot->width * shot->height, sizeof(uint32_t)),
		.square_width = (int)CLAMP(round(shot->height * aspect), 1, MAX_SIDE),
		.square_height = shot->height,
		.quarter_turns = quarter_turns,
	};
	struct scanstage_buffer wide = {
		.pixels = picture->pixels,
		.width = shot->width,
		.height = shot->height,
		.stride = shot->width * sizeof(uint32_t),
		.format = SCANSTAGE_FORMAT_XRGB8888,
	};
	pixel_convert(&wide, shot);
	for (int i = 0; i < quarter_turns; i++)
		turn_back(picture);
	return picture;
}

struct picture *picture_create(json_t *shot, const char *data, size_t length, struct error *error)
{
	struct scanstage_palette palette = read_palette(json_object_get(shot, "palette"));
	struct scanstage_buffer buffer = { .palette = &palette };
	const char *format;
	int rotate;
	double aspect;
	if (json_unpack(shot, "{si si ss si sF}", "width", &buffer.width, "height", &buffer.height,
	                "format", &format, "rotate", &rotate, "aspect", &aspect) == 0 &&
	    find_format(format, &buffer.format) && MIN(buffer.width, buffer.height) > 0 &&
	    MAX(buffer.width, buffer.height) <= MAX_SIDE) {
		buffer.stride = buffer.width * pixel_size(buffer.format);
		buffer.pixels = decode_pixels(data, length, buffer.stride * buffer.height);
	}
	if (!buffer.pixels) {
		error_format(error,
		             "cannot read the daemon's screenshot; use a viewer of its version");
		return NULL;
	}
	struct picture *picture = stand_upright(&buffer, aspect, rotate / 90 & 3);
	free(buffer.pixels);
	return picture;
}

void picture_destroy(struct picture *picture)
{
	if (picture)
		free(picture->pixels);
	free(picture);
}

struct point picture_to_screen(const struct picture *picture, struct point place)
{
	for (int i = 0; i < picture->quarter_turns; i++)
		place = (struct point){ 1 - place.y, place.x };
	bool is_on_its_side = picture->quarter_turns % 2;
	return (struct point){ place.x * (is_on_its_side ? picture->height : picture->width),
		               place.y * (is_on_its_side ? picture->width : picture->height) };
}
