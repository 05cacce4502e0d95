#include <limits.h>

#include "base/util.h"
#include "pixel/palette.h"
#include "render/color_table.h"
#include "unit.h"

static struct color_table table;

/* Entries differ only in the bits of `mask`, so some palettes are crowded and full of ties. */
static const struct {
	int count;
	uint32_t mask, spread;
} palettes[] = {
	{ 1, 0xffffff, 1 },   { 2, 0xffffff, 1 },  { 256, 0xffffff, 1 },
	{ 256, 0x0f0f0f, 1 }, { 40, 0xc0c0c0, 1 }, { 256, 0xff, 0x010101 },
};

static int slow_entry(const struct scanstage_palette *palette, const int cell[3])
{
	int best = 0, least = INT_MAX;
	for (int i = 0; i < palette->count; i++) {
		int distance = 0, shared = 0;
		for (int axis = 0; axis < 3; axis++) {
			int value = (int)(palette->colors[i] >> (16 - 8 * axis) & 0xff);
			int gap = 2 * value - (8 * cell[axis] + 3);
			distance += gap * gap;
			shared += value / 4 == cell[axis];
		}
		if (shared == 3)
			return i;
		best = distance < least ? i : best;
		least = MIN(least, distance);
	}
	return best;
}

START_TEST(the_table_equals_a_search_of_every_entry)
{
	struct scanstage_palette palette = { .count = palettes[_i].count };
	uint32_t seed = (uint32_t)_i;
	for (int i = 0; i < palette.count; i++) {
		seed = seed * 1664525 + 1013904223;
		palette.colors[i] = (seed >> 8 & palettes[_i].mask) * palettes[_i].spread;
	}
	color_table_build(&table, &palette);
	for (int n = 0; n < 64 * 64 * 64; n += 7) {
		const int cell[3] = { n % 64, n / 64 % 64, n / 4096 };
		if (table.cells[cell[2]][cell[1]][cell[0]] != slow_entry(&palette, cell))
			ck_abort_msg("cell %d, %d, %d is wrong", cell[0], cell[1], cell[2]);
	}
}
END_TEST

START_TEST(every_default_colour_finds_itself)
{
	struct scanstage_palette palette;
	color_table_default_palette(&palette);
	ck_assert_int_eq(palette.count, 256);
	color_table_build(&table, &palette);
	for (int i = 0; i < palette.count; i++) {
		uint32_t color = palette.colors[i];
		ck_assert_int_eq(table.cells[color >> 2 & 63][color >> 10 & 63][color >> 18], i);
		ck_assert_int_eq(palette_nearest(&palette, color), i);
	}
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, the_table_equals_a_search_of_every_entry, 0, LENGTH(palettes));
	tcase_add_test(tests, every_default_colour_finds_itself);
}
