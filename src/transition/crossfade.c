/* A fade is a crossfade in which one layer is the cover. */
#include "transition/blend.h"
#include "transition/fade.h"
#include "transition/grid.h"
#include "transition/pattern.h"
#include "transition/types.h"

void paint_layer(struct blitter *blitter, enum layer layer)
{
	run_for_each(run, blitter)
		blitter_copy(blitter, &run, run.begin, run.end, layer);
}

/* The size in bytes of a frame that a kernel can take as one long row, or else 0. */
static size_t unbroken_size(const struct blitter *blitter)
{
	size_t row_size = (size_t)blitter->width * blitter->pixel_size;
	bool unbroken = !blitter->staged && blitter->to->stride == row_size;
	for (enum layer layer = LAYER_OLD; layer <= LAYER_NEW; layer++)
		unbroken &=
			!blitter->pictures[layer] || blitter->pictures[layer]->stride == row_size;
	return unbroken ? row_size * (size_t)blitter->height : 0;
}

static void fade_to_black(struct blitter *blitter, unsigned weight)
{
	enum layer layer = blitter_picture_layer(blitter);
	struct fade fade;
	fade_init(&fade, blitter->format, layer == LAYER_NEW ? weight : TRANSITION_WHOLE - weight);
	size_t size = unbroken_size(blitter);
	if (size > 0) {
		fade.row(&fade, blitter->to->pixels, blitter->picture->pixels, size);
		return;
	}
	run_for_each(run, blitter) {
		int count = run.end - run.begin;
		fade.row(&fade, run.to, blitter_read(blitter, layer, run.begin, run.y, count),
		         (size_t)count * blitter->pixel_size);
	}
}

static void blend_layers(struct blitter *blitter, unsigned weight)
{
	blend_kernel *blend = blend_choose();
	size_t size = unbroken_size(blitter);
	if (size > 0 && !blitter->covered) {
		blend(blitter->format, blitter->to->pixels, blitter->pictures[LAYER_OLD]->pixels,
		      blitter->pictures[LAYER_NEW]->pixels, size, weight);
		return;
	}
	run_for_each(run, blitter) {
		int count = run.end - run.begin;
		blend(blitter->format, run.to,
		      blitter_read(blitter, LAYER_OLD, run.begin, run.y, count),
		      blitter_read(blitter, LAYER_NEW, run.begin, run.y, count),
		      (size_t)count * blitter->pixel_size, weight);
	}
}

static void dither_layers(struct blitter *blitter, unsigned weight)
{
	struct grid columns = grid_of(blitter->transition->columns, 1);
	struct grid rows = grid_of(blitter->transition->rows, 1);
	run_for_each(run, blitter) {
		int count = run.end - run.begin;
		const uint8_t *layers[] = {
			blitter_read(blitter, LAYER_OLD, run.begin, run.y, count),
			blitter_read(blitter, LAYER_NEW, run.begin, run.y, count)
		};
		int64_t row = grid_index(rows, run.y);
		cell_for_each(cell, columns, run.begin, run.end) {
			const uint8_t *from = layers[pattern_dither(cell.index, row, weight)];
			for (int x = cell.x - run.begin; x < cell.x - run.begin + cell.count; x++)
				run.to[x] = from[x];
		}
	}
}

void paint_blend(struct blitter *blitter, unsigned weight)
{
	bool indexed = blitter->format == SCANSTAGE_FORMAT_INDEXED8;
	if (indexed && blitter->covered) {
		blitter_fade_palette(blitter, weight);
		paint_layer(blitter, blitter_picture_layer(blitter));
	} else if (weight == 0 || weight == TRANSITION_WHOLE) {
		paint_layer(blitter, weight ? LAYER_NEW : LAYER_OLD);
	} else if (indexed) {
		dither_layers(blitter, weight);
	} else if (blitter->covered && blitter->cover == 0) {
		fade_to_black(blitter, weight);
	} else {
		blend_layers(blitter, weight);
	}
}

void paint_crossfade(struct blitter *blitter)
{
	paint_blend(blitter, blitter->position);
}
