#include "draw/tile_grid.h"

#include <limits.h>
#include <string.h>

#define CHUNK_CELLS ((size_t)CHUNK_SIZE * CHUNK_SIZE)

void tile_grid_init_copy(struct tile_grid *grid, const struct tile_grid *original)
{
	*grid = (struct tile_grid){ .bounds = original->bounds };
	array_reserve(&grid->chunks, original->chunks.count);
	array_for_each(chunk, &original->chunks)
		*array_push(&grid->chunks) =
			(struct tile_chunk){ chunk->x, chunk->y, chunk->cells, .borrowed = true };
}

void tile_grid_finish(struct tile_grid *grid)
{
	array_for_each(chunk, &grid->chunks)
		if (!chunk->borrowed)
			free(chunk->cells);
	array_finish(&grid->chunks);
}

/* The index of the first chunk that is at or after the place. */
static size_t seek(const struct tile_grid *grid, int x, int y)
{
	size_t low = 0, high = grid->chunks.count;
	while (low < high) {
		size_t middle = (low + high) / 2;
		const struct tile_chunk *chunk = &grid->chunks.items[middle];
		if (chunk->y < y || (chunk->y == y && chunk->x < x))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static bool find(const struct tile_grid *grid, int x, int y, size_t *index)
{
	*index = seek(grid, x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
	return *index < grid->chunks.count && grid->chunks.items[*index].x == x >> CHUNK_SHIFT &&
	       grid->chunks.items[*index].y == y >> CHUNK_SHIFT;
}

static uint32_t *cell_in(const struct tile_chunk *chunk, int x, int y)
{
	return &chunk->cells[(y & (CHUNK_SIZE - 1)) * CHUNK_SIZE + (x & (CHUNK_SIZE - 1))];
}

uint32_t tile_grid_get(const struct tile_grid *grid, int x, int y)
{
	size_t index;
	return find(grid, x, y, &index) ? *cell_in(&grid->chunks.items[index], x, y) : 0;
}

static void insert(struct tile_grid *grid, size_t index, int x, int y)
{
	size_t later = grid->chunks.count - index;
	array_reserve(&grid->chunks, grid->chunks.count + 1);
	grid->chunks.count++;
	struct tile_chunk *chunk = &grid->chunks.items[index];
	memmove(chunk + 1, chunk, later * sizeof(*chunk));
	*chunk = (struct tile_chunk){ x, y, .cells = xcalloc(CHUNK_CELLS, sizeof(uint32_t)) };
}

uint32_t *tile_grid_cell(struct tile_grid *grid, int x, int y, int *spare_chunks)
{
	size_t index;
	if (!find(grid, x, y, &index)) {
		if (*spare_chunks == 0)
			return NULL;
		--*spare_chunks;
		insert(grid, index, x >> CHUNK_SHIFT, y >> CHUNK_SHIFT);
	}
	struct tile_chunk *chunk = &grid->chunks.items[index];
	if (chunk->borrowed) {
		chunk->cells = memcpy(xcalloc(CHUNK_CELLS, sizeof(uint32_t)), chunk->cells,
		                      CHUNK_CELLS * sizeof(uint32_t));
		chunk->borrowed = false;
	}
	struct rect cell = { x, y, 1, 1 };
	grid->bounds = rect_is_empty(grid->bounds) ? cell : rect_union(grid->bounds, cell);
	return cell_in(chunk, x, y);
}

bool tile_grid_set(struct tile_grid *grid, int x, int y, uint32_t value, int *spare_chunks,
                   struct tile_edit *edit)
{
	size_t chunk_count = grid->chunks.count;
	struct rect bounds = grid->bounds;
	uint32_t *cell = tile_grid_cell(grid, x, y, spare_chunks);
	if (!cell)
		return false;
	*edit = (struct tile_edit){
		grid, x, y, *cell, bounds, grid->chunks.count > chunk_count ? spare_chunks : NULL
	};
	*cell = value;
	return true;
}

void tile_edit_toggle(struct tile_edit *edit)
{
	int *spare_count = edit->spare_count;
	struct rect bounds = edit->old_bounds;
	tile_grid_set(edit->grid, edit->x, edit->y, edit->old_cell, &(int){ 0 }, edit);
	edit->grid->bounds = bounds;
	edit->spare_count = spare_count;
}

void tile_edit_discard(const struct tile_edit *edit)
{
	if (!edit->spare_count)
		return;
	struct tile_grid *grid = edit->grid;
	size_t index = seek(grid, edit->x >> CHUNK_SHIFT, edit->y >> CHUNK_SHIFT);
	struct tile_chunk *chunk = &grid->chunks.items[index];
	free(chunk->cells);
	memmove(chunk, chunk + 1, (--grid->chunks.count - index) * sizeof(*chunk));
	++*edit->spare_count;
}

/* The whole numbers from `start` up to but not including `end`. */
struct range {
	int start, end;
};

static int nth(struct range range, int n, bool backwards)
{
	return backwards ? range.end - 1 - n : range.start + n;
}

static struct range within_chunk(int chunk, int start, int length)
{
	return (struct range){ MAX(start, chunk * CHUNK_SIZE),
		               MIN(start + length, (chunk + 1) * CHUNK_SIZE) };
}

static bool walk_row(const struct tile_grid *grid, struct tile_walk *walk, struct range chunks,
                     int y)
{
	for (int i = 0; i < chunks.end - chunks.start; i++) {
		const struct tile_chunk *chunk =
			&grid->chunks.items[nth(chunks, i, walk->leftwards)];
		struct range columns = within_chunk(chunk->x, walk->area.x, walk->area.width);
		for (int j = 0; j < columns.end - columns.start; j++) {
			int x = nth(columns, j, walk->leftwards);
			uint32_t cell = *cell_in(chunk, x, y);
			if (cell && !walk->visit(walk, x, y, cell))
				return false;
		}
	}
	return true;
}

/* One row of chunks. */
static bool walk_band(const struct tile_grid *grid, struct tile_walk *walk, int band)
{
	struct box area = walk->area;
	struct range chunks = {
		(int)seek(grid, area.x >> CHUNK_SHIFT, band),
		(int)seek(grid, ((area.x + area.width - 1) >> CHUNK_SHIFT) + 1, band),
	};
	struct range rows = within_chunk(band, area.y, area.height);
	for (int i = 0; i < rows.end - rows.start; i++)
		if (!walk_row(grid, walk, chunks, nth(rows, i, walk->upwards)))
			return false;
	return true;
}

void tile_grid_walk(const struct tile_grid *grid, struct tile_walk *walk)
{
	struct box area = walk->area;
	size_t start = seek(grid, INT_MIN, area.y >> CHUNK_SHIFT);
	size_t end = seek(grid, INT_MAX, (area.y + area.height - 1) >> CHUNK_SHIFT);
	while (start < end) {
		int band = grid->chunks.items[walk->upwards ? end - 1 : start].y;
		if (!walk_band(grid, walk, band))
			return;
		if (walk->upwards)
			end = seek(grid, INT_MIN, band);
		else
			start = seek(grid, INT_MAX, band);
	}
}
