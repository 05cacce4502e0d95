#include "render/color_table.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include "base/util.h"

/* Places are in half steps of a byte, which puts the centre of cell n at a whole 8n + 3. */
#define CELL_SIZE 8
#define CELL_CENTRE 3

struct entry {
	int16_t place[3]; /* red, green, blue */
	uint8_t index;
};

/* The entries that may be nearest to some cell of a cube, in the palette's order. */
struct candidates {
	int count;
	struct entry entries[256];
};

struct cube {
	int corner[3], side; /* in cells */
};

static struct entry entry_of(uint32_t color, int index)
{
	return (struct entry){ { (int16_t)(2 * (color >> 16 & 0xff)),
		                 (int16_t)(2 * (color >> 8 & 0xff)),
		                 (int16_t)(2 * (color & 0xff)) },
		               (uint8_t)index };
}

static int squared_distance(const struct entry *entry, int r, int g, int b)
{
	r -= entry->place[0];
	g -= entry->place[1];
	b -= entry->place[2];
	return r * r + g * g + b * b;
}

static int centre_of(int first_cell, int cells)
{
	return first_cell * CELL_SIZE + CELL_CENTRE + (cells - 1) * CELL_SIZE / 2;
}

static const struct entry *nearest_to_centre(const struct candidates *candidates, struct cube cube)
{
	int r = centre_of(cube.corner[0], cube.side), g = centre_of(cube.corner[1], cube.side),
	    b = centre_of(cube.corner[2], cube.side);
	int best = 0, least = INT_MAX;
	for (int i = 0; i < candidates->count; i++) {
		int distance = squared_distance(&candidates->entries[i], r, g, b);
		best = distance < least ? i : best;
		least = MIN(least, distance);
	}
	return &candidates->entries[best];
}

/* If `rival` loses at the corner that lies farthest its way, it loses in the whole cube. */
static bool can_beat(const struct entry *rival, const struct entry *best, struct cube cube)
{
	int corner[3];
	for (int i = 0; i < 3; i++)
		corner[i] = centre_of(
			cube.corner[i] + (rival->place[i] > best->place[i] ? cube.side - 1 : 0), 1);
	return squared_distance(rival, corner[0], corner[1], corner[2]) - (rival <= best) <
	       squared_distance(best, corner[0], corner[1], corner[2]);
}

static void fill_with(struct color_table *table, struct cube cube, uint8_t index)
{
	for (int b = cube.corner[2]; b < cube.corner[2] + cube.side; b++)
		for (int g = cube.corner[1]; g < cube.corner[1] + cube.side; g++)
			memset(&table->cells[b][g][cube.corner[0]], index, (size_t)cube.side);
}

/* Halving a cube stops paying at this side, where a loop over its cells is vector code. */
#define SMALL 4

static void fill_small(struct color_table *table, struct cube cube,
                       const struct candidates *candidates)
{
	int scores[SMALL][SMALL][SMALL]; /* a distance above an index, so the least has both */
	memset(scores, 0x7f, sizeof(scores));
	for (int i = 0; i < candidates->count; i++) {
		const struct entry *entry = &candidates->entries[i];
		int parts[3][SMALL];
		for (int axis = 0; axis < 3; axis++) {
			for (int n = 0; n < SMALL; n++) {
				int gap = centre_of(cube.corner[axis] + n, 1) - entry->place[axis];
				parts[axis][n] = gap * gap << 8;
			}
		}
		for (int b = 0; b < SMALL; b++) {
			for (int g = 0; g < SMALL; g++) {
				int row = parts[2][b] + parts[1][g] + entry->index;
				for (int r = 0; r < SMALL; r++)
					scores[b][g][r] = MIN(scores[b][g][r], row + parts[0][r]);
			}
		}
	}
	for (int b = 0; b < SMALL; b++) {
		for (int g = 0; g < SMALL; g++) {
			uint8_t *row = table->cells[cube.corner[2] + b][cube.corner[1] + g];
			for (int r = 0; r < SMALL; r++)
				row[cube.corner[0] + r] = (uint8_t)scores[b][g][r];
		}
	}
}

/* NOLINTNEXTLINE(misc-no-recursion): five deep at most. */
static void fill(struct color_table *table, struct cube cube, const struct candidates *outer)
{
	const struct entry *best = nearest_to_centre(outer, cube);
	struct candidates inner;
	inner.count = 0;
	for (int i = 0; i < outer->count; i++)
		if (can_beat(&outer->entries[i], best, cube))
			inner.entries[inner.count++] = outer->entries[i];

	if (inner.count <= 1) {
		fill_with(table, cube, best->index);
	} else if (cube.side == SMALL) {
		fill_small(table, cube, &inner);
	} else {
		for (int octant = 0; octant < 8; octant++) {
			struct cube part = cube;
			part.side /= 2;
			for (int i = 0; i < 3; i++)
				part.corner[i] += (octant >> i & 1) * part.side;
			fill(table, part, &inner);
		}
	}
}

void color_table_build(struct color_table *table, const struct scanstage_palette *palette)
{
	struct candidates all = { .count = palette->count };
	for (int i = 0; i < palette->count; i++)
		all.entries[i] = entry_of(palette->colors[i], i);
	fill(table, (struct cube){ .side = COLOR_TABLE_SIDE }, &all);

	/* An entry in a cell's corner can be farther from its centre than one next door. */
	for (int i = palette->count - 1; i >= 0; i--) {
		uint32_t color = palette->colors[i];
		table->cells[color >> 2 & 63][color >> 10 & 63][color >> 18 & 63] = (uint8_t)i;
	}
}

void color_table_default_palette(struct scanstage_palette *palette)
{
	palette->count = 0;
	for (uint32_t i = 0; i < 6 * 6 * 6; i++)
		palette->colors[palette->count++] = (i / 36 << 16 | i / 6 % 6 << 8 | i % 6) * 0x33;
	for (uint32_t step = 0; step < 45; step++)
		if (step % 9 != 0)
			palette->colors[palette->count++] = (step * 255 + 22) / 45 * 0x010101;
}
