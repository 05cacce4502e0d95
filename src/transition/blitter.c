#include "transition/blitter.h"

#include "pixel/palette.h"
#include "transition/blend.h"

static void prepare_cover(struct blitter *blitter)
{
	uint32_t color = blitter->transition->color;
	if (blitter->format == SCANSTAGE_FORMAT_INDEXED8)
		blitter->cover = palette_nearest(blitter->picture->palette, color);
	else
		blitter->cover = pixel_from_color(color, blitter->format) & 0xffffff;

	size_t size = (size_t)MIN(blitter->width, BLITTER_RUN) * blitter->pixel_size;
	pixel_store(blitter->scratch, 0, blitter->format, blitter->cover);
	for (size_t filled = blitter->pixel_size; filled < size; filled *= 2)
		memcpy(blitter->scratch + filled, blitter->scratch, MIN(filled, size - filled));
}

static void prepare_map(struct blitter *blitter)
{
	const struct scanstage_palette *old_palette = blitter->pictures[LAYER_OLD]->palette;
	const struct scanstage_palette *new_palette = blitter->pictures[LAYER_NEW]->palette;
	blitter->maps = memcmp(old_palette, new_palette, sizeof(*old_palette)) != 0;
	for (int i = 0; i < 256 && blitter->maps; i++)
		blitter->map[i] = palette_nearest(old_palette, new_palette->colors[i]);
}

void blitter_init(struct blitter *blitter, const struct scanstage_transition *transition,
                  const struct scanstage_buffer *to, const struct scanstage_buffer *old_picture,
                  const struct scanstage_buffer *new_picture)
{
	/* Member by member, since zeroing the arrays would cost a tenth of a small frame. */
	const struct scanstage_buffer *picture = old_picture ? old_picture : new_picture;
	blitter->transition = transition;
	blitter->position = transition_position(transition);
	blitter->width = to->width;
	blitter->height = to->height;
	blitter->format = picture->format;
	blitter->pixel_size = pixel_size(picture->format);
	blitter->to = to;
	blitter->pictures[LAYER_OLD] = old_picture;
	blitter->pictures[LAYER_NEW] = new_picture;
	blitter->picture = picture;
	blitter->covered = !old_picture || !new_picture;
	blitter->maps = false;
	blitter->in_place = to->pixels == picture->pixels;
	blitter->staged = to->format != picture->format;
	blitter->backwards = false;
	pixel_converter_init(&blitter->converter, to, picture->format, picture->palette);

	if (blitter->covered)
		prepare_cover(blitter);
	else if (blitter->format == SCANSTAGE_FORMAT_INDEXED8)
		prepare_map(blitter);
}

void blitter_fade_palette(struct blitter *blitter, unsigned weight)
{
	if (blitter_picture_layer(blitter) == LAYER_NEW)
		weight = TRANSITION_WHOLE - weight;
	struct scanstage_palette faded = *blitter->picture->palette;
	for (size_t i = 0; i < LENGTH(faded.colors); i++)
		faded.colors[i] = blend_pixel(faded.colors[i], blitter->transition->color, weight,
		                              SCANSTAGE_FORMAT_XRGB8888);
	pixel_converter_init(&blitter->converter, blitter->to, blitter->format, &faded);
}

void blitter_expect_motion(struct blitter *blitter, bool right_or_down)
{
	if (blitter->in_place) {
		blitter->staged = true;
		blitter->backwards = right_or_down;
	}
}

static bool step_forwards(const struct blitter *blitter, struct run *run)
{
	if (run->end == blitter->width) {
		run->y++;
		run->end = 0;
	}
	run->begin = run->end;
	run->end = MIN(run->begin + BLITTER_RUN, blitter->width);
	return run->y < blitter->height;
}

static bool step_backwards(const struct blitter *blitter, struct run *run)
{
	if (run->begin == 0) {
		run->y = (run->to ? run->y : blitter->height) - 1;
		run->begin = blitter->width;
	}
	run->end = run->begin;
	run->begin = MAX(run->end - BLITTER_RUN, 0);
	return run->y >= 0;
}

static uint8_t *destination(const struct blitter *blitter, const struct run *run)
{
	return pixel_row(blitter->to, run->y) +
	       (size_t)run->begin * pixel_size(blitter->to->format);
}

bool blitter_next(struct blitter *blitter, struct run *run)
{
	if (blitter->staged && run->to)
		pixel_converter_run(&blitter->converter, destination(blitter, run), run->to,
		                    (size_t)(run->end - run->begin));
	if (!(blitter->backwards ? step_backwards(blitter, run) : step_forwards(blitter, run)))
		return false;
	run->to = blitter->staged ? blitter->staging : destination(blitter, run);
	return true;
}
