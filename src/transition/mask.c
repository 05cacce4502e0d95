#include "transition/blend.h"
#include "transition/grid.h"
#include "transition/pattern.h"
#include "transition/types.h"

/* The soft edge starts wholly before black and ends wholly after white. */
static void weigh_greys(uint16_t weights[256], int position, int softness)
{
	int front = position * (256 + softness) / 256;
	for (int grey = 0; grey < 256; grey++)
		weights[grey] = (uint16_t)CLAMP((front - grey) * 256 / (softness + 1), 0, 256);
}

/* One run of each of the pictures that make a frame. */
struct sources {
	const uint8_t *old_pixels, *new_pixels, *greys;
};

SPECIALISED void blend_run(enum scanstage_format format, struct run run, struct sources from,
                           const uint16_t weights[256])
{
	for (size_t x = 0; x < (size_t)(run.end - run.begin); x++) {
		unsigned weight = weights[from.greys[x]];
		uint32_t old_pixel = pixel_load(from.old_pixels, x, format);
		uint32_t new_pixel = pixel_load(from.new_pixels, x, format);
		uint32_t pixel = weight ? new_pixel : old_pixel;
		if (weight % TRANSITION_WHOLE)
			pixel = blend_pixel(old_pixel, new_pixel, weight, format);
		pixel_store(run.to, x, format, pixel);
	}
}

static void dither_run(const struct scanstage_transition *transition, struct run run,
                       struct sources from, const uint16_t weights[256])
{
	struct grid columns = grid_of(transition->columns, 1);
	int64_t row = grid_index(grid_of(transition->rows, 1), run.y);
	size_t x = 0;
	cell_for_each(cell, columns, run.begin, run.end) {
		for (int i = 0; i < cell.count; i++, x++) {
			bool changed = pattern_dither(cell.index, row, weights[from.greys[x]]);
			run.to[x] = changed ? from.new_pixels[x] : from.old_pixels[x];
		}
	}
}

void paint_mask(struct blitter *blitter)
{
	const struct scanstage_transition *transition = blitter->transition;
	uint16_t weights[256];
	weigh_greys(weights, (int)blitter->position, transition->softness);
	run_for_each(run, blitter) {
		int count = run.end - run.begin;
		struct sources from = {
			blitter_read(blitter, LAYER_OLD, run.begin, run.y, count),
			blitter_read(blitter, LAYER_NEW, run.begin, run.y, count),
			pixel_row(&transition->mask, run.y) + run.begin,
		};
		if (blitter->format == SCANSTAGE_FORMAT_INDEXED8) {
			dither_run(transition, run, from, weights);
		} else {
			WITH_FORMAT(blend_run, blitter->format, run, from, weights);
		}
	}
}
