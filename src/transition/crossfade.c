/* A fade is a crossfade in which one layer is the cover. */
#include "transition/blend.h"
#include "transition/fade.h"
#include "transition/grid.h"
#include "transition/pattern.h"
#include "transition/types.h"

void paint_layer(struct painter *painter, enum layer layer)
{
	run_for_each(run, painter)
		painter_copy(painter, &run, run.begin, run.end, layer);
}

/* The size in bytes of a frame that a kernel can take as one long row, or else 0. */
static size_t unbroken_size(const struct painter *painter)
{
	size_t row_size = (size_t)painter->width * painter->pixel_size;
	bool unbroken = !painter->staged && painter->to->stride == row_size;
	for (enum layer layer = LAYER_OLD; layer <= LAYER_NEW; layer++)
		unbroken &=
			!painter->pictures[layer] || painter->pictures[layer]->stride == row_size;
	return unbroken ? row_size * (size_t)painter->height : 0;
}

static void fade_to_black(struct painter *painter, unsigned weight)
{
	enum layer layer = painter_picture_layer(painter);
	struct fade fade;
	fade_init(&fade, painter->format, layer == LAYER_NEW ? weight : TRANSITION_WHOLE - weight);
	size_t size = unbroken_size(painter);
	if (size > 0) {
		fade.row(&fade, painter->to->pixels, painter->picture->pixels, size);
		return;
	}
	run_for_each(run, painter) {
		int count = run.end - run.begin;
		fade.row(&fade, run.to, painter_read(painter, layer, run.begin, run.y, count),
		         (size_t)count * painter->pixel_size);
	}
}

static void blend_layers(struct painter *painter, unsigned weight)
{
	blend_kernel *blend = blend_choose();
	size_t size = unbroken_size(painter);
	if (size > 0 && !painter->covered) {
		blend(painter->format, painter->to->pixels, painter->pictures[LAYER_OLD]->pixels,
		      painter->pictures[LAYER_NEW]->pixels, size, weight);
		return;
	}
	run_for_each(run, painter) {
		int count = run.end - run.begin;
		blend(painter->format, run.to,
		      painter_read(painter, LAYER_OLD, run.begin, run.y, count),
		      painter_read(painter, LAYER_NEW, run.begin, run.y, count),
		      (size_t)count * painter->pixel_size, weight);
	}
}

static void dither_layers(struct painter *painter, unsigned weight)
{
	struct grid columns = grid_of(painter->transition->columns, 1);
	struct grid rows = grid_of(painter->transition->rows, 1);
	run_for_each(run, painter) {
		int count = run.end - run.begin;
		const uint8_t *layers[] = {
			painter_read(painter, LAYER_OLD, run.begin, run.y, count),
			painter_read(painter, LAYER_NEW, run.begin, run.y, count)
		};
		int64_t row = grid_index(rows, run.y);
		cell_for_each(cell, columns, run.begin, run.end) {
			const uint8_t *from = layers[pattern_dither(cell.index, row, weight)];
			for (int x = cell.x - run.begin; x < cell.x - run.begin + cell.count; x++)
				run.to[x] = from[x];
		}
	}
}

void paint_blend(struct painter *painter, unsigned weight)
{
	bool indexed = painter->format == SCANSTAGE_FORMAT_INDEXED8;
	if (indexed && painter->covered) {
		painter_fade_palette(painter, weight);
		paint_layer(painter, painter_picture_layer(painter));
	} else if (weight == 0 || weight == TRANSITION_WHOLE) {
		paint_layer(painter, weight ? LAYER_NEW : LAYER_OLD);
	} else if (indexed) {
		dither_layers(painter, weight);
	} else if (painter->covered && painter->cover == 0) {
		fade_to_black(painter, weight);
	} else {
		blend_layers(painter, weight);
	}
}

void paint_crossfade(struct painter *painter)
{
	paint_blend(painter, painter->position);
}
