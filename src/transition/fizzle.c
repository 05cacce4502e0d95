/*
 * Cells are grouped in tiles of 16 by 16, and each tile has an order of its own for its 256 cells.
 * So every step of progress changes exactly one cell of every tile, with no state between frames.
 */
#include "transition/grid.h"
#include "transition/pattern.h"
#include "transition/types.h"

#define TILE 16

static void shuffle(uint8_t order[256], uint32_t seed)
{
	for (uint32_t i = 0; i < 256; i++) {
		uint32_t other = (pattern_random(seed, i) >> 16) * (i + 1) >> 16;
		order[i] = other == i ? 0 : order[other];
		order[other] = (uint8_t)i;
	}
}

/* When a cell changes, from 0 to 255. Each step is one to one, whatever the tile's key. */
static inline unsigned turn(const uint8_t order[256], uint32_t key, uint32_t place)
{
	return order[(order[(place ^ key) & 0xff] + (key >> 8)) & 0xff];
}

SPECIALISED void fizzle_run(enum scanstage_format format, struct blitter *blitter, struct run run,
                            const uint8_t order[256])
{
	const struct scanstage_transition *transition = blitter->transition;
	struct grid columns = grid_of(transition->columns, 1);
	uint32_t row = (uint32_t)grid_index(grid_of(transition->rows, 1), run.y);
	uint32_t row_seed = pattern_random(transition->seed, row / TILE), key = 0;
	unsigned position = blitter->position;
	int count = run.end - run.begin;
	const uint8_t *layers[] = { blitter_read(blitter, LAYER_OLD, run.begin, run.y, count),
		                    blitter_read(blitter, LAYER_NEW, run.begin, run.y, count) };

	size_t x = 0;
	cell_for_each(cell, columns, run.begin, run.end) {
		uint32_t column = (uint32_t)cell.index;
		if (x == 0 || column % TILE == 0)
			key = pattern_random(row_seed, column / TILE);
		const uint8_t *from =
			layers[turn(order, key, row % TILE * TILE + column % TILE) < position];
		for (int i = 0; i < cell.count; i++, x++)
			pixel_store(run.to, x, format, pixel_load(from, x, format));
	}
}

void paint_fizzle(struct blitter *blitter)
{
	uint8_t order[256];
	shuffle(order, blitter->transition->seed);
	run_for_each(run, blitter) {
		WITH_FORMAT(fizzle_run, blitter->format, blitter, run, order);
	}
}
