#ifndef DRAW_TILE_GRID_H
#define DRAW_TILE_GRID_H

#include "base/array.h"
#include "draw/geometry.h"

#define CHUNK_SHIFT 5
#define CHUNK_SIZE (1 << CHUNK_SHIFT)

struct tile_chunk {
	int x, y;        /* in chunks */
	uint32_t *cells; /* row by row */
	bool borrowed;
};

/* Cells without end in any direction, of which only those near a tile take memory. */
struct tile_grid {
	ARRAY(struct tile_chunk) chunks; /* by y, then x */
	struct rect bounds;              /* around every cell that was ever written */
};

/* A zeroed grid is empty. This one starts as `original`, which must outlive it. */
void tile_grid_init_copy(struct tile_grid *grid, const struct tile_grid *original);
void tile_grid_finish(struct tile_grid *grid);

uint32_t tile_grid_get(const struct tile_grid *grid, int x, int y);
/*
 * A cell to write to, which never moves. If it needs a new chunk, that is taken from
 * `*spare_chunks`, and NULL means that there was none.
 */
uint32_t *tile_grid_cell(struct tile_grid *grid, int x, int y, int *spare_chunks);

/* What it takes to undo one tile_grid_set. */
struct tile_edit {
	struct tile_grid *grid;
	int x, y;
	uint32_t old_cell;
	struct rect old_bounds;
	int *spare_count; /* the `spare_chunks` that its chunk came from, if that is new */
};

/* Fails as tile_grid_cell does. */
bool tile_grid_set(struct tile_grid *grid, int x, int y, uint32_t value, int *spare_chunks,
                   struct tile_edit *edit);
/* Takes edits back, the latest first, or makes them again. */
void tile_edit_toggle(struct tile_edit *edit);
/* For one that has been taken back for good. */
void tile_edit_discard(const struct tile_edit *edit);

struct tile_walk {
	struct box area;
	bool leftwards, upwards;
	/* Returns whether to go on. */
	bool (*visit)(struct tile_walk *walk, int x, int y, uint32_t cell);
};

/* Visits the cells of the area that are not 0, row by row. Empty space takes no time. */
void tile_grid_walk(const struct tile_grid *grid, struct tile_walk *walk);

#endif
