#include "draw/tile_layout.h"

static void measure_orthogonal(struct tile_layout *layout)
{
	layout->step = (struct vec2){ layout->tile_width, layout->tile_height };
	layout->size =
		(struct vec2){ layout->columns * layout->step.x, layout->rows * layout->step.y };
}

/* Of the corner where the first row and column meet. */
static double isometric_apex(const struct tile_layout *layout)
{
	return floor(layout->rows * layout->step.x);
}

static void measure_isometric(struct tile_layout *layout)
{
	int steps = layout->columns + layout->rows;
	layout->step = (struct vec2){ layout->tile_width / 2.0, layout->tile_height / 2.0 };
	layout->first.x = isometric_apex(layout) - floor(layout->step.x);
	layout->size =
		(struct vec2){ floor(steps * layout->step.x), floor(steps * layout->step.y) };
}

/* Along one axis. As in Tiled, a cell loses a pixel rather than put its neighbours on half ones. */
static void interlock(double *size, double *step, int side)
{
	if (side % 2 == 0)
		*size = 2 * floor(*size / 2);
	*step = fmax(trunc((*size - side) / 2) + side, 1);
}

/* A staggered map's diamonds are hexagons with two sides of no length. */
static void measure_staggered(struct tile_layout *layout)
{
	int columns = layout->columns, rows = layout->rows;
	interlock(&layout->first.width, &layout->step.x, layout->shifts_columns ? layout->side : 0);
	interlock(&layout->first.height, &layout->step.y,
	          layout->shifts_columns ? 0 : layout->side);
	struct vec2 last =
		layout->shifts_columns
			? tile_layout_corner(layout, columns - 1, 2 * rows - 1 - (columns < 2))
			: tile_layout_corner(layout, 2 * columns - 1 - (rows < 2), rows - 1);
	layout->size = (struct vec2){ fmax(last.x + layout->first.width, 0),
		                      fmax(last.y + layout->first.height, 0) };
}

void tile_layout_measure(struct tile_layout *layout)
{
	layout->first = (struct rect){ 0, 0, layout->tile_width, layout->tile_height };
	if (layout->orientation == MAP_ORTHOGONAL)
		measure_orthogonal(layout);
	else if (layout->orientation == MAP_ISOMETRIC)
		measure_isometric(layout);
	else
		measure_staggered(layout);
}

struct tile_slot tile_layout_slot(const struct tile_layout *layout, int column, int row)
{
	if (layout->orientation == MAP_ORTHOGONAL)
		return (struct tile_slot){ column, row };
	if (layout->orientation == MAP_ISOMETRIC)
		return (struct tile_slot){ column - row, column + row };
	if (layout->shifts_columns)
		return (struct tile_slot){ column, 2 * row + ((column & 1) ^ layout->shifts_even) };
	return (struct tile_slot){ 2 * column + ((row & 1) ^ layout->shifts_even), row };
}

bool tile_layouts_agree(const struct tile_layout *a, const struct tile_layout *b)
{
	return a->orientation == b->orientation && a->shifts_columns == b->shifts_columns &&
	       a->shifts_even == b->shifts_even;
}

struct vec2 tile_layout_project(const struct tile_layout *layout, struct vec2 point)
{
	if (layout->orientation != MAP_ISOMETRIC)
		return point;
	return (struct vec2){ isometric_apex(layout) +
		                      (point.x - point.y) * layout->step.x / layout->tile_height,
		              (point.x + point.y) / 2 };
}
