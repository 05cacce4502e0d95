#include "tools/view/picture.h"

#include "base/alloc.h"
#include "tools/raw_shot.h"

static struct picture *stand_upright(const struct raw_shot *shot)
{
	const struct scanstage_buffer *screen = &shot->buffer;
	bool is_on_its_side = shot->quarter_turns % 2;
	struct picture *picture = xcalloc(1, sizeof(*picture));
	*picture = (struct picture){
		.width = screen->width,
		.height = screen->height,
		.pixels = xcalloc((size_t)screen->width * screen->height, sizeof(uint32_t)),
		.square_width = is_on_its_side ? screen->height : shot->square_width,
		.square_height = is_on_its_side ? shot->square_width : screen->height,
		.quarter_turns = shot->quarter_turns,
	};
	struct scanstage_buffer wide = {
		.pixels = picture->pixels,
		.width = screen->width,
		.height = screen->height,
		.stride = screen->width * sizeof(uint32_t),
		.format = SCANSTAGE_FORMAT_XRGB8888,
	};
	pixel_convert(&wide, screen);
	for (int i = 0; i < shot->quarter_turns; i++)
		picture->pixels =
			raw_shot_turn_back(picture->pixels, &picture->width, &picture->height);
	return picture;
}

struct picture *picture_create(json_t *shot, const char *data, size_t length, struct error *error)
{
	struct raw_shot raw;
	if (!raw_shot_init(&raw, shot, data, length)) {
		error_format(error,
		             "cannot read the daemon's screenshot; use a viewer of its version");
		return NULL;
	}
	struct picture *picture = stand_upright(&raw);
	raw_shot_finish(&raw);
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
