#ifndef DRAW_TILE_LAYOUT_H
#define DRAW_TILE_LAYOUT_H

#include "draw/geometry.h"

enum map_orientation {
	MAP_ORTHOGONAL,
	MAP_ISOMETRIC,
	MAP_STAGGERED,
	MAP_HEXAGONAL,
};

/*
 * Where a map's cells lie. In every orientation they lie on slots, which form upright rows and
 * columns and are drawn row by row. So grids hold slots, and are culled and walked in one way. Only
 * an orthogonal map has a cell on each slot; the others use every second one, like a chessboard.
 */
struct tile_layout {
	enum map_orientation orientation;
	int columns, rows, tile_width, tile_height;
	/* For staggered and hexagonal maps. */
	bool shifts_columns, shifts_even;
	int side; /* of a hexagon */

	/* From tile_layout_measure. */
	struct rect first; /* the box around the cell on slot 0,0 */
	struct vec2 step;  /* from slot to slot */
	struct vec2 size;  /* of the map */
};

struct tile_slot {
	int x, y;
};

void tile_layout_measure(struct tile_layout *layout);

struct tile_slot tile_layout_slot(const struct tile_layout *layout, int column, int row);
/* Whether both put every cell on the same slot. */
bool tile_layouts_agree(const struct tile_layout *a, const struct tile_layout *b);
/* The pixel for an object's coordinates, which follow the grid's axes on an isometric map. */
struct vec2 tile_layout_project(const struct tile_layout *layout, struct vec2 point);

/* The top left of the box around a slot's cell. */
static inline struct vec2 tile_layout_corner(const struct tile_layout *layout, double x, double y)
{
	return (struct vec2){ layout->first.x + x * layout->step.x, y * layout->step.y };
}

#endif
