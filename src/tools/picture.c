#include "tools/picture.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "pixel/format.h"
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

static struct picture *picture_create(int width, int height)
{
	struct picture *picture = xreallocarray(
		NULL, 1, sizeof(*picture) + (size_t)width * (size_t)height * sizeof(uint32_t));
	*picture = (struct picture){ width, height, width, height, 0 };
	return picture;
}

/* Undoes one of the daemon's turns, and frees `picture`. */
static struct picture *turn_back(struct picture *picture)
{
	struct picture *turned = picture_create(picture->height, picture->width);
	turned->square_width = picture->square_height;
	turned->square_height = picture->square_width;
	turned->quarter_turns = picture->quarter_turns + 1;
	uint32_t *to = turned->pixels;
	for (int x = picture->width - 1; x >= 0; x--)
		for (int y = 0; y < picture->height; y++)
			*to++ = picture->pixels[(size_t)y * picture->width + x];
	free(picture);
	return turned;
}

struct picture *picture_from_screenshot(const struct connection *connection)
{
	json_t *result = connection->result;
	struct scanstage_palette palette;
	struct scanstage_buffer screen = { .pixels = connection->data, .palette = &palette };
	if (!screen.pixels || !read_layout(result, &screen) ||
	    connection->data_size != screen.stride * (size_t)screen.height)
		return NULL;
	read_palette(json_object_get(result, "palette"), &palette);

	struct picture *picture = picture_create(screen.width, screen.height);
	struct scanstage_buffer wide = {
		.pixels = picture->pixels,
		.width = screen.width,
		.height = screen.height,
		.stride = screen.width * sizeof(uint32_t),
		.format = SCANSTAGE_FORMAT_XRGB8888,
	};
	pixel_convert(&wide, &screen);

	double aspect = json_number_value(json_object_get(result, "aspect"));
	if (aspect > 0)
		picture->square_width = (int)CLAMP(round(screen.height * aspect), 1, MAX_SIDE);
	while (picture->quarter_turns <
	       (json_integer_value(json_object_get(result, "rotate")) / 90 & 3))
		picture = turn_back(picture);
	return picture;
}

/* The middle pixel of each square undoes a whole-number scale, and adds no colours. */
static int middle_of(int square, int factor, int side, int square_side)
{
	return MIN((2 * square + 1) * factor * side / (2 * square_side), side - 1);
}

struct picture *picture_shrink(const struct picture *picture, int factor)
{
	struct picture *small = picture_create(howmany(picture->square_width, factor),
	                                       howmany(picture->square_height, factor));
	uint32_t *to = small->pixels;
	for (int y = 0; y < small->height; y++) {
		int from_y = middle_of(y, factor, picture->height, picture->square_height);
		const uint32_t *row = picture->pixels + (size_t)from_y * picture->width;
		for (int x = 0; x < small->width; x++)
			*to++ = row[middle_of(x, factor, picture->width, picture->square_width)] &
			        0xffffff;
	}
	return small;
}
