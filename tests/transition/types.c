/* What each type must look like, seen on pictures whose pixels say where they came from. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <scanstage/transition.h>

#include "base/util.h"
#include "unit.h"

#define SIDE 64
#define TYPES (SCANSTAGE_TRANSITION_MASK + 1)
#define NEW 0x800000

struct picture {
	uint32_t at[SIDE][SIDE];
};

static struct picture old_picture, new_picture;
static uint8_t greys[SIDE][SIDE];

static struct scanstage_buffer view(struct picture *picture)
{
	return (struct scanstage_buffer){
		picture, SIDE, SIDE, sizeof(picture->at[0]), SCANSTAGE_FORMAT_XRGB8888, NULL
	};
}

static struct scanstage_transition start(enum scanstage_transition_type type)
{
	for (uint32_t y = 0; y < SIDE; y++) {
		for (uint32_t x = 0; x < SIDE; x++) {
			old_picture.at[y][x] = y << 8 | x;
			new_picture.at[y][x] = NEW | y << 8 | x;
			greys[y][x] = (uint8_t)(x * 255 / (SIDE - 1));
		}
	}
	struct scanstage_transition transition;
	scanstage_transition_init(&transition, type, SCANSTAGE_OUT, 256);
	scanstage_transition_set_mask(&transition,
	                              &(struct scanstage_buffer){ greys, SIDE, SIDE, SIDE,
	                                                          SCANSTAGE_FORMAT_GREY8, NULL });
	return transition;
}

static struct picture at(struct scanstage_transition transition, int position)
{
	struct picture result;
	struct scanstage_buffer to = view(&result), from = view(&old_picture),
				next = view(&new_picture);
	scanstage_transition_update(&transition, position);
	ck_assert(scanstage_transition_write_between(&transition, &to, &from, &next));
	return result;
}

static bool same(struct picture a, struct picture b)
{
	return memcmp(&a, &b, sizeof(a)) == 0;
}

START_TEST(it_goes_from_exactly_old_to_exactly_new)
{
	struct scanstage_transition transition = start(_i);
	ck_assert(same(at(transition, 0), old_picture));
	ck_assert(!same(at(transition, 128), old_picture));
	ck_assert(!same(at(transition, 128), new_picture));
	ck_assert(same(at(transition, 256), new_picture));
}

START_TEST(a_finished_out_leaves_the_cover_colour)
{
	struct scanstage_transition transition = start(_i);
	scanstage_transition_set_color(&transition, 0x123456);
	scanstage_transition_update(&transition, 256);
	scanstage_transition_update(&transition, 1);
	struct scanstage_buffer buffer = view(&old_picture);
	ck_assert(scanstage_transition_write(&transition, &buffer, &buffer));
	for (int i = 0; i < SIDE * SIDE; i++)
		ck_assert_uint_eq(old_picture.at[i / SIDE][i % SIDE], 0x123456);
}

START_TEST(extreme_options_read_only_the_two_pictures)
{
	struct scanstage_transition transition = start(_i / 2);
	int extreme = _i % 2 ? INT_MAX : INT_MIN;
	scanstage_transition_set_cell(&transition, extreme, extreme, extreme, extreme);
	scanstage_transition_set_size(&transition, extreme);
	scanstage_transition_set_softness(&transition, extreme);
	struct picture picture = at(transition, 100);
	for (int i = 0; i < SIDE * SIDE; i++)
		ck_assert_uint_eq(picture.at[i / SIDE][i % SIDE] & ~0xff3f3fU, 0);
}

static double overshoot(double progress)
{
	return progress < 0.1 ? NAN : 4 * progress - 1;
}

static double stuck(double progress)
{
	return 0.5;
}

START_TEST(easing_is_clamped_and_leaves_the_ends_alone)
{
	struct scanstage_transition linear = start(SCANSTAGE_TRANSITION_PUSH), eased = linear;
	scanstage_transition_set_ease(&eased, overshoot);
	ck_assert(same(at(eased, 10), old_picture));
	ck_assert(same(at(eased, 40), old_picture));
	ck_assert(same(at(eased, 80), at(linear, 64)));
	ck_assert(same(at(eased, 200), new_picture));
	scanstage_transition_set_ease(&eased, stuck);
	ck_assert(same(at(eased, 0), old_picture));
	ck_assert(same(at(eased, 256), new_picture));
}

START_TEST(a_fizzle_changes_each_cell_once_and_evenly)
{
	struct scanstage_transition transition = start(SCANSTAGE_TRANSITION_FIZZLE);
	scanstage_transition_set_cell(&transition, 0, 0, 2, 2);
	struct picture before = old_picture;
	for (int position = 1; position <= 256; position++) {
		struct picture after = at(transition, position);
		int changes[2][2] = { 0 };
		for (int i = 0; i < SIDE * SIDE; i++) {
			int x = i % SIDE, y = i / SIDE;
			uint32_t pixel = after.at[y][x], corner = after.at[y & ~1][x & ~1];
			if (pixel < before.at[y][x] ||
			    pixel != (old_picture.at[y][x] | (corner & NEW)))
				ck_abort_msg("%d,%d is %#x at %d", x, y, pixel, position);
			changes[y * 2 / SIDE][x * 2 / SIDE] += pixel != before.at[y][x];
		}
		for (int i = 0; i < 4; i++)
			ck_assert_int_eq(changes[i / 2][i % 2], 4);
		before = after;
	}
}

/* Half way, a pixel agrees with any other about half of the time. */
START_TEST(a_fizzle_has_no_pattern)
{
	static const int offsets[][2] = { { 1, 0 }, { 0, 1 }, { 1, 1 }, { 16, 0 }, { 0, 16 } };
	struct picture picture = at(start(SCANSTAGE_TRANSITION_FIZZLE), 128);
	int agreeing = 0;
	for (int i = 0; i < SIDE * SIDE; i++) {
		int x = i % SIDE, y = i / SIDE;
		uint32_t other =
			picture.at[(y + offsets[_i][1]) % SIDE][(x + offsets[_i][0]) % SIDE];
		agreeing += (picture.at[y][x] & NEW) == (other & NEW);
	}
	ck_assert_int_lt(abs(agreeing - SIDE * SIDE / 2), SIDE * SIDE / 20);
}

START_TEST(the_seed_picks_the_pattern)
{
	struct scanstage_transition first = start(_i), second = first;
	scanstage_transition_set_seed(&second, 1);
	ck_assert(!same(at(first, 100), at(second, 100)));
}

/* A pixel of a melt, counting `along` from the side that it falls away from. */
static uint32_t fallen_pixel(const struct picture *picture, enum scanstage_side side, int column,
                             int along)
{
	if (side == SCANSTAGE_SIDE_LEFT || side == SCANSTAGE_SIDE_UP)
		along = SIDE - 1 - along;
	return side >= SCANSTAGE_SIDE_UP ? picture->at[along][column] : picture->at[column][along];
}

/* Checks that a column is the new picture and then the old one moved, and returns how far. */
static int drop_of(const struct picture *picture, enum scanstage_side side, int column)
{
	int drop = 0;
	while (drop < SIDE && fallen_pixel(picture, side, column, drop) ==
	                              fallen_pixel(&new_picture, side, column, drop))
		drop++;
	for (int i = drop; i < SIDE; i++) {
		if (fallen_pixel(picture, side, column, i) !=
		    fallen_pixel(&old_picture, side, column, i - drop))
			ck_abort_msg("column %d is torn at %d", column, i);
	}
	return drop;
}

START_TEST(a_melt_slides_whole_columns_raggedly_and_never_back)
{
	struct scanstage_transition transition = start(SCANSTAGE_TRANSITION_MELT);
	scanstage_transition_set_side(&transition, _i);
	scanstage_transition_set_cell(&transition, 0, 0, 2, 2);
	int drops[SIDE] = { 0 }, most_steps = 0;
	for (int position = 8; position <= 256; position += 8) {
		struct picture picture = at(transition, position);
		int steps = 0;
		for (int column = 0; column < SIDE; column++) {
			int drop = drop_of(&picture, _i, column);
			int step = column ? abs(drop - drops[column - 1]) : 0;
			ck_assert(drop >= drops[column] && drop % 2 == 0);
			ck_assert_int_le(step, column % 2 ? 0 : 4);
			steps += step > 0;
			drops[column] = drop;
		}
		most_steps = MAX(most_steps, steps);
	}
	ck_assert_int_ge(most_steps, SIDE / 8);
}

START_TEST(an_indexed_fade_keeps_its_indices_and_its_original_palette)
{
	struct scanstage_palette original = { 2, { 0x000000, 0xff8040 } }, shown;
	uint8_t indices[] = { 1, 0 };
	struct scanstage_buffer from = { indices, 2, 1, 2, SCANSTAGE_FORMAT_INDEXED8, &original },
				to = from;
	to.palette = &shown;
	struct scanstage_transition transition = start(SCANSTAGE_TRANSITION_FADE);
	for (int i = 0; i < 2; i++) {
		scanstage_transition_update(&transition, 64);
		ck_assert(scanstage_transition_write(&transition, &to, &from));
	}
	ck_assert_uint_eq(shown.colors[1], 0x7f4020);
	ck_assert_uint_eq(original.colors[1], 0xff8040);
	ck_assert_mem_eq(indices, "\1\0", 2);
}

START_TEST(pictures_and_masks_that_do_not_fit_are_refused)
{
	struct scanstage_transition transition = start(SCANSTAGE_TRANSITION_MASK);
	struct picture result = { 0 };
	struct scanstage_buffer to = view(&result), from = view(&old_picture), other = from;
	other.format = SCANSTAGE_FORMAT_RGB565;
	ck_assert(!scanstage_transition_write_between(&transition, &to, &from, &other));
	ck_assert(!scanstage_transition_write_between(&transition, &to, &from, NULL));
	ck_assert(!scanstage_transition_write_between(&transition, &to, &to, &from));
	ck_assert(!scanstage_transition_write_between(&transition, &to, &from, &to));

	struct scanstage_buffer small = { greys, SIDE, 1, SIDE, SCANSTAGE_FORMAT_GREY8, NULL };
	const struct scanstage_buffer *masks[] = { NULL, &small, &from };
	for (size_t i = 0; i < LENGTH(masks); i++) {
		scanstage_transition_set_mask(&transition, masks[i]);
		ck_assert(!scanstage_transition_write(&transition, &to, &from));
	}
	ck_assert(same(result, (struct picture){ 0 }));
}

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, it_goes_from_exactly_old_to_exactly_new, 0, TYPES);
	tcase_add_loop_test(tests, a_finished_out_leaves_the_cover_colour, 0, TYPES);
	tcase_add_loop_test(tests, extreme_options_read_only_the_two_pictures, 0, 2 * TYPES);
	tcase_add_test(tests, easing_is_clamped_and_leaves_the_ends_alone);
	tcase_add_test(tests, a_fizzle_changes_each_cell_once_and_evenly);
	tcase_add_loop_test(tests, a_fizzle_has_no_pattern, 0, 5);
	tcase_add_loop_test(tests, the_seed_picks_the_pattern, SCANSTAGE_TRANSITION_MELT,
	                    SCANSTAGE_TRANSITION_FIZZLE + 1);
	tcase_add_loop_test(tests, a_melt_slides_whole_columns_raggedly_and_never_back, 0, 4);
	tcase_add_test(tests, an_indexed_fade_keeps_its_indices_and_its_original_palette);
	tcase_add_test(tests, pictures_and_masks_that_do_not_fit_are_refused);
}
