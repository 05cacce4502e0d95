#include "transition/blend.h"
#include "transition/grid.h"
#include "transition/pattern.h"
#include "transition/types.h"

/* By default the largest blocks fit this many times in the shorter side. */
#define FEWEST_BLOCKS 10

struct mosaic {
	struct grid columns, rows;
	unsigned weight; /* of the new layer */
};

/* Blocks spread from the middle of the buffer, so that the picture does not seem to drift. */
static struct grid block_grid(struct scanstage_grid cells, int length, int block)
{
	if (block == 1)
		return (struct grid){ 0, 1 }; /* keeps any detail that is finer than a cell */
	struct grid grid = grid_of(cells, 1);
	return (struct grid){ grid_start(grid, grid_index(grid, length / 2)), grid.pitch * block };
}

/* A block takes the colour of its middle pixel, which painting in place leaves as it was. */
static inline int block_middle(struct grid grid, int64_t index, int length)
{
	return (int)CLAMP(grid_start(grid, index) + grid.pitch / 2, 0, length - 1);
}

SPECIALISED void mosaic_run(enum scanstage_format format, struct blitter *blitter, struct run run,
                            struct mosaic mosaic)
{
	int64_t row = grid_index(mosaic.rows, run.y);
	int y = block_middle(mosaic.rows, row, blitter->height);
	size_t written = 0;
	cell_for_each(block, mosaic.columns, run.begin, run.end) {
		int x = block_middle(mosaic.columns, block.index, blitter->width);
		uint32_t old_pixel =
			pixel_load(blitter_read(blitter, LAYER_OLD, x, y, 1), 0, format);
		uint32_t new_pixel =
			pixel_load(blitter_read(blitter, LAYER_NEW, x, y, 1), 0, format);
		uint32_t pixel = blend_pixel(old_pixel, new_pixel, mosaic.weight, format);
		if (format == SCANSTAGE_FORMAT_INDEXED8)
			pixel = pattern_dither(block.index, row, mosaic.weight) ? new_pixel
			                                                        : old_pixel;
		for (int i = 0; i < block.count; i++)
			pixel_store(run.to, written++, format, pixel);
	}
}

static void paint_blocks(struct blitter *blitter, unsigned coarseness, unsigned weight)
{
	const struct scanstage_transition *transition = blitter->transition;
	int cells = MIN(blitter->width / transition->columns.pitch,
	                blitter->height / transition->rows.pitch);
	int largest = transition->size ? transition->size : MAX(cells / FEWEST_BLOCKS, 2);
	int block = 1 + (int)((int64_t)(largest - 1) * coarseness / TRANSITION_WHOLE);
	struct mosaic mosaic = {
		.columns = block_grid(transition->columns, blitter->width, block),
		.rows = block_grid(transition->rows, blitter->height, block),
		.weight = weight,
	};
	run_for_each(run, blitter) {
		WITH_FORMAT(mosaic_run, blitter->format, blitter, run, mosaic);
	}
}

/* The picture fades as it coarsens, slowly at first so that the blocks are seen. */
static void paint_against_cover(struct blitter *blitter)
{
	bool hides = blitter_picture_layer(blitter) == LAYER_OLD;
	unsigned coarseness = hides ? blitter->position : TRANSITION_WHOLE - blitter->position;
	unsigned hidden = coarseness * coarseness / TRANSITION_WHOLE;
	unsigned weight = hides ? hidden : TRANSITION_WHOLE - hidden;
	unsigned unfaded = hides ? 0 : TRANSITION_WHOLE;

	if (blitter->format == SCANSTAGE_FORMAT_INDEXED8) {
		blitter_fade_palette(blitter, weight);
		paint_blocks(blitter, coarseness, unfaded);
	} else if (blitter->in_place) {
		/* In one pass, a block's later rows would sample a pixel that is already faded. */
		paint_blocks(blitter, coarseness, unfaded);
		paint_blend(blitter, weight);
	} else {
		paint_blocks(blitter, coarseness, weight);
	}
}

void paint_mosaic(struct blitter *blitter)
{
	if (blitter->covered) {
		paint_against_cover(blitter);
		return;
	}
	/* The pictures cross over in the middle quarter, while the blocks are largest. */
	int position = (int)blitter->position, whole = TRANSITION_WHOLE;
	paint_blocks(blitter, (unsigned)(2 * MIN(position, whole - position)),
	             (unsigned)CLAMP(4 * (position - whole / 2) + whole / 2, 0, whole));
}
