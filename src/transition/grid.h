#ifndef TRANSITION_GRID_H
#define TRANSITION_GRID_H

#include <scanstage/transition.h>

#include "base/util.h"

/* One axis cut into cells of `pitch` pixels. Cell 0 starts at `origin`. */
struct grid {
	int64_t origin, pitch;
};

/* A grid whose cells each span `cells` of the transition's. */
static inline struct grid grid_of(struct scanstage_grid grid, int cells)
{
	return (struct grid){ grid.origin, (int64_t)grid.pitch * cells };
}

static inline int64_t grid_index(struct grid grid, int position)
{
	int64_t offset = position - grid.origin;
	return offset / grid.pitch - (offset % grid.pitch < 0);
}

static inline int64_t grid_start(struct grid grid, int64_t index)
{
	return grid.origin + index * grid.pitch;
}

/* The part of a cell that lies in a stretch of the axis. Past the last one, `count` is 0. */
struct cell {
	int64_t index;
	int x, count;
};

static inline struct cell cell_first(struct grid grid, int begin, int end)
{
	int64_t index = grid_index(grid, begin);
	return (struct cell){ index, begin, (int)(MIN(grid_start(grid, index + 1), end) - begin) };
}

static inline struct cell cell_next(struct grid grid, struct cell cell, int end)
{
	int x = cell.x + cell.count;
	return (struct cell){ cell.index + 1, x, (int)MIN(grid.pitch, end - x) };
}

#define cell_for_each(name, grid, begin, end) \
	for (struct cell name = cell_first(grid, begin, end); (name).count > 0; \
	     (name) = cell_next(grid, name, end))

#endif
