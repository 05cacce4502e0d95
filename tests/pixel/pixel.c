#include <stdlib.h>

#include "base/util.h"
#include "pixel/cpu.h"
#include "pixel/palette.h"
#include "pixel/word.h"
#include "unit.h"

#define RGB565 SCANSTAGE_FORMAT_RGB565
#define RGB332 SCANSTAGE_FORMAT_RGB332
#define XRGB SCANSTAGE_FORMAT_XRGB8888
#define GREY SCANSTAGE_FORMAT_GREY8
#define INDEXED SCANSTAGE_FORMAT_INDEXED8
#define FORMATS 5

static uint32_t convert(enum scanstage_format to, enum scanstage_format from, uint32_t pixel)
{
	uint8_t source[4], result[4];
	pixel_store(source, 0, from, pixel);
	pixel_convert_row(result, to, source, from, 1);
	return pixel_load(result, 0, to);
}

static const struct {
	enum scanstage_format from, to;
	uint32_t pixel, expected;
} conversions[] = {
	{ RGB565, XRGB, 0xffff, 0xffffffff }, { RGB565, XRGB, 0x0000, 0xff000000 },
	{ RGB565, XRGB, 0x8408, 0xff848242 }, { RGB332, XRGB, 0x6d, 0xff6d6d55 },
	{ RGB332, XRGB, 0x86, 0xff9224aa },   { RGB332, RGB565, 0x86, 0x9135 },
	{ GREY, XRGB, 0x37, 0xff373737 },     { XRGB, RGB565, 0x00070307, 0x0000 },
	{ XRGB, RGB565, 0x00ff0408, 0xf821 }, { XRGB, RGB332, 0x003f407f, 0x29 },
	{ XRGB, GREY, 0x0000ff00, 149 },      { XRGB, XRGB, 0x12345678, 0x12345678 },
};

START_TEST(known_colours_convert)
{
	ck_assert_uint_eq(convert(conversions[_i].to, conversions[_i].from, conversions[_i].pixel),
	                  conversions[_i].expected);
}

START_TEST(narrowing_undoes_widening)
{
	static const enum scanstage_format pairs[][2] = {
		{ RGB565, XRGB },
		{ RGB332, XRGB },
		{ GREY, XRGB },
		{ RGB332, RGB565 },
	};
	enum scanstage_format narrow = pairs[_i][0], wide = pairs[_i][1];
	uint32_t last = narrow == RGB565 ? UINT16_MAX : UINT8_MAX;
	for (uint32_t pixel = 0; pixel <= last; pixel++) {
		if (convert(narrow, wide, convert(wide, narrow, pixel)) != pixel)
			ck_abort_msg("%#x changed", pixel);
	}
}

START_TEST(buffers_convert_pixel_by_pixel_and_keep_their_padding)
{
	enum {
		WIDTH = 37,
		HEIGHT = 3,
		FROM_STRIDE = 151,
		TO_STRIDE = 157
	};
	uint8_t source[HEIGHT * FROM_STRIDE], actual[HEIGHT * TO_STRIDE],
		expected[HEIGHT][TO_STRIDE];
	uint64_t seed = 1;
	for (size_t i = 0; i < sizeof(source); i++)
		source[i] = (uint8_t)unit_random(&seed);
	memset(actual, 0xa5, sizeof(actual));
	memset(expected, 0xa5, sizeof(expected));
	struct scanstage_palette from_palette = { .count = 256 }, to_palette;
	for (uint32_t i = 0; i < 256; i++)
		from_palette.colors[i] = pixel_to_color(i, RGB332);
	struct scanstage_buffer from = { source,      WIDTH,        HEIGHT,
		                         FROM_STRIDE, _i / FORMATS, &from_palette };
	struct scanstage_buffer to = {
		actual, WIDTH, HEIGHT, TO_STRIDE, _i % FORMATS, &to_palette
	};

	pixel_convert(&to, &from);
	for (int y = 0; y < HEIGHT; y++) {
		for (size_t x = 0; x < WIDTH; x++) {
			uint32_t pixel = pixel_load(pixel_row(&from, y), x, from.format);
			if (to.format != INDEXED || from.format != GREY)
				pixel = convert(to.format, from.format, pixel);
			pixel_store(expected[y], x, to.format, pixel);
		}
	}
	ck_assert_mem_eq(actual, expected, sizeof(actual));
}

START_TEST(byte_rows_go_in_and_out)
{
	static const uint8_t rgba[] = { 0xff, 0x80, 0x47, 0x00, 0x10, 0x10, 0x10, 0xff };
	static const uint8_t packed[FORMATS][8] = {
		[RGB565] = { 0x08, 0xfc, 0x82, 0x10 },
		[RGB332] = { 0xf1, 0x00 },
		[XRGB] = { 0x47, 0x80, 0xff, 0xff, 0x10, 0x10, 0x10, 0xff },
		[INDEXED] = { 0xf1, 0x00 },
		[GREY] = { 0x9f, 0x10 },
	};
	static const uint8_t unpacked[FORMATS][6] = {
		[RGB565] = { 0xff, 0x82, 0x42, 0x10, 0x10, 0x10 },
		[RGB332] = { 0xff, 0x92, 0x55, 0x00, 0x00, 0x00 },
		[XRGB] = { 0xff, 0x80, 0x47, 0x10, 0x10, 0x10 },
		[INDEXED] = { 0xff, 0x92, 0x55, 0x00, 0x00, 0x00 },
		[GREY] = { 0x9f, 0x9f, 0x9f, 0x10, 0x10, 0x10 },
	};
	uint8_t row[8] = { 0 }, rgb[6];
	pixel_from_rgba_row(row, _i, rgba, 2);
	ck_assert_mem_eq(row, packed[_i], sizeof(row));
	pixel_to_rgb_row(rgb, row, _i, 2);
	ck_assert_mem_eq(rgb, unpacked[_i], sizeof(rgb));
}

START_TEST(indices_are_read_through_their_palette)
{
	struct scanstage_palette palette = { 2, { 0x102030, 0xff8408 } }, copy;
	uint8_t indices[] = { 1, 0 }, result[8], rgb[6];
	struct scanstage_buffer from = { indices, 2, 1, 2, INDEXED, &palette };
	struct scanstage_buffer to = { result, 2, 1, 8, _i ? INDEXED : XRGB, &copy };
	pixel_convert(&to, &from);
	pixel_read_rgb_row(rgb, &to, 0);
	ck_assert_mem_eq(rgb, "\xff\x84\x08\x10\x20\x30", sizeof(rgb));
}

START_TEST(an_indexed_copy_of_any_byte_format_looks_the_same)
{
	struct scanstage_palette palette;
	uint8_t pixel = 0x86, index, before[3], after[3];
	struct scanstage_buffer from = { &pixel, 1, 1, 1, _i ? GREY : RGB332, NULL };
	struct scanstage_buffer to = { &index, 1, 1, 1, INDEXED, &palette };
	pixel_convert(&to, &from);
	pixel_read_rgb_row(before, &from, 0);
	pixel_read_rgb_row(after, &to, 0);
	ck_assert_mem_eq(before, after, sizeof(after));
}

START_TEST(the_nearest_entry_is_the_first_within_the_count)
{
	struct scanstage_palette palette = { 3, { 0xffffff, 0x400000, 0x400000, 0x000000 } };
	ck_assert_int_eq(palette_nearest(&palette, 0x000000), 1);
	ck_assert_int_eq(palette_nearest(&palette, 0x80c0c0), 0);
}

START_TEST(a_tier_is_chosen_only_if_the_cpu_has_it)
{
	enum cpu_tier fastest = cpu_tier_choose(NULL);
	bool supported = cpu_supports(_i);
	ck_assert(cpu_supports(fastest));
	ck_assert(!supported || _i <= (int)fastest);
	ck_assert_int_eq(cpu_tier_choose(cpu_tier_name(_i)), supported ? _i : (int)fastest);
	ck_assert_int_eq(cpu_tier_choose("mmx"), fastest);
}

START_TEST(the_environment_forces_a_tier)
{
	setenv("SCANSTAGE_CPU", "C", 1);
	ck_assert_int_eq(cpu_tier_current(), CPU_TIER_C);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, known_colours_convert, 0, LENGTH(conversions));
	tcase_add_loop_test(tests, narrowing_undoes_widening, 0, 4);
	tcase_add_loop_test(tests, buffers_convert_pixel_by_pixel_and_keep_their_padding, 0,
	                    FORMATS * FORMATS);
	tcase_add_loop_test(tests, byte_rows_go_in_and_out, 0, FORMATS);
	tcase_add_loop_test(tests, indices_are_read_through_their_palette, 0, 2);
	tcase_add_loop_test(tests, an_indexed_copy_of_any_byte_format_looks_the_same, 0, 2);
	tcase_add_test(tests, the_nearest_entry_is_the_first_within_the_count);
	tcase_add_loop_test(tests, a_tier_is_chosen_only_if_the_cpu_has_it, 0, CPU_TIER_COUNT);
	tcase_add_test(tests, the_environment_forces_a_tier);
}
