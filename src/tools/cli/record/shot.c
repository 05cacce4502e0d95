#include "tools/cli/record/shot.h"

#include "base/alloc.h"
#include "tools/raw_shot.h"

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

bool shot_read(json_t *result, int shrink, struct shot *shot, struct error *error)
{
	const json_t *data = json_object_get(result, "data");
	struct raw_shot raw;
	if (!json_is_string(data) ||
	    !raw_shot_init(&raw, result, json_string_value(data), json_string_length(data)))
		return error_set(error, NO_PICTURE);
	sample(&raw.buffer, raw.square_width, shrink, shot);
	for (int i = 0; i < raw.quarter_turns; i++)
		shot->pixels = raw_shot_turn_back(shot->pixels, &shot->width, &shot->height);
	raw_shot_finish(&raw);
	return true;
}
