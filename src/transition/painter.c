#include "transition/painter.h"

#include "pixel/palette.h"
#include "transition/blend.h"

static void prepare_cover(struct painter *painter)
{
	uint32_t color = painter->transition->color;
	if (painter->format == SCANSTAGE_FORMAT_INDEXED8)
		painter->cover = palette_nearest(painter->picture->palette, color);
	else
		painter->cover = pixel_from_color(color, painter->format) & 0xffffff;

	size_t size = (size_t)MIN(painter->width, PAINTER_RUN) * painter->pixel_size;
	pixel_store(painter->scratch, 0, painter->format, painter->cover);
	for (size_t filled = painter->pixel_size; filled < size; filled *= 2)
		memcpy(painter->scratch + filled, painter->scratch, MIN(filled, size - filled));
}

static void prepare_map(struct painter *painter)
{
	const struct scanstage_palette *old_palette = painter->pictures[LAYER_OLD]->palette;
	const struct scanstage_palette *new_palette = painter->pictures[LAYER_NEW]->palette;
	painter->maps = memcmp(old_palette, new_palette, sizeof(*old_palette)) != 0;
	for (int i = 0; i < 256 && painter->maps; i++)
		painter->map[i] = palette_nearest(old_palette, new_palette->colors[i]);
}

void row_painter_init(struct painter *painter, const struct scanstage_transition *transition,
                      const struct scanstage_buffer *to, const struct scanstage_buffer *old_picture,
                      const struct scanstage_buffer *new_picture)
{
	/* Member by member, since zeroing the arrays would cost a tenth of a small frame. */
	const struct scanstage_buffer *picture = old_picture ? old_picture : new_picture;
	painter->transition = transition;
	painter->position = transition_position(transition);
	painter->width = to->width;
	painter->height = to->height;
	painter->format = picture->format;
	painter->pixel_size = pixel_size(picture->format);
	painter->to = to;
	painter->pictures[LAYER_OLD] = old_picture;
	painter->pictures[LAYER_NEW] = new_picture;
	painter->picture = picture;
	painter->covered = !old_picture || !new_picture;
	painter->maps = false;
	painter->in_place = to->pixels == picture->pixels;
	painter->staged = to->format != picture->format;
	painter->backwards = false;
	pixel_converter_init(&painter->converter, to, picture->format, picture->palette);

	if (painter->covered)
		prepare_cover(painter);
	else if (painter->format == SCANSTAGE_FORMAT_INDEXED8)
		prepare_map(painter);
}

void painter_fade_palette(struct painter *painter, unsigned weight)
{
	if (painter_picture_layer(painter) == LAYER_NEW)
		weight = TRANSITION_WHOLE - weight;
	struct scanstage_palette faded = *painter->picture->palette;
	for (size_t i = 0; i < LENGTH(faded.colors); i++)
		faded.colors[i] = blend_pixel(faded.colors[i], painter->transition->color, weight,
		                              SCANSTAGE_FORMAT_XRGB8888);
	pixel_converter_init(&painter->converter, painter->to, painter->format, &faded);
}

void painter_expect_motion(struct painter *painter, bool right_or_down)
{
	if (painter->in_place) {
		painter->staged = true;
		painter->backwards = right_or_down;
	}
}

static bool step_forwards(const struct painter *painter, struct run *run)
{
	if (run->end == painter->width) {
		run->y++;
		run->end = 0;
	}
	run->begin = run->end;
	run->end = MIN(run->begin + PAINTER_RUN, painter->width);
	return run->y < painter->height;
}

static bool step_backwards(const struct painter *painter, struct run *run)
{
	if (run->begin == 0) {
		run->y = (run->to ? run->y : painter->height) - 1;
		run->begin = painter->width;
	}
	run->end = run->begin;
	run->begin = MAX(run->end - PAINTER_RUN, 0);
	return run->y >= 0;
}

static uint8_t *destination(const struct painter *painter, const struct run *run)
{
	return pixel_row(painter->to, run->y) +
	       (size_t)run->begin * pixel_size(painter->to->format);
}

bool painter_next(struct painter *painter, struct run *run)
{
	if (painter->staged && run->to)
		pixel_converter_run(&painter->converter, destination(painter, run), run->to,
		                    (size_t)(run->end - run->begin));
	if (!(painter->backwards ? step_backwards(painter, run) : step_forwards(painter, run)))
		return false;
	run->to = painter->staged ? painter->staging : destination(painter, run);
	return true;
}
