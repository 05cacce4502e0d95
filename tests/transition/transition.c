/* The timer and the library's contracts. The kernels' pixels are checked in tests/cross. */
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <scanstage/transition.h>

#include "base/util.h"
#include "pixel/word.h"
#include "unit.h"

#define FADE SCANSTAGE_TRANSITION_FADE
#define IRIS SCANSTAGE_TRANSITION_IRIS
#define WIPE SCANSTAGE_TRANSITION_WIPE
#define SIDE 9

struct picture {
	uint8_t at[SIDE][SIDE];
};

static struct scanstage_transition start(enum scanstage_transition_type type,
                                         enum scanstage_direction direction, double ms)
{
	struct scanstage_transition transition;
	scanstage_transition_init(&transition, type, direction, ms);
	return transition;
}

static double advance(struct scanstage_transition *transition, double ms)
{
	scanstage_transition_update(transition, ms);
	return scanstage_transition_progress(transition);
}

static struct picture filled(uint8_t grey)
{
	struct picture picture;
	memset(&picture, grey, sizeof(picture));
	return picture;
}

static struct scanstage_buffer view(struct picture *picture)
{
	return (struct scanstage_buffer){ picture, SIDE, SIDE, SIDE, SCANSTAGE_FORMAT_GREY8, NULL };
}

static struct picture over_white(const struct scanstage_transition *transition)
{
	struct picture picture = filled(255);
	struct scanstage_buffer buffer = view(&picture);
	scanstage_transition_apply(transition, &buffer);
	return picture;
}

static void assert_filled(struct picture picture, uint8_t grey)
{
	struct picture expected = filled(grey);
	ck_assert_mem_eq(&picture, &expected, sizeof(picture));
}

START_TEST(time_is_clamped_and_the_last_picture_is_held_once)
{
	struct scanstage_transition transition = start(FADE, SCANSTAGE_OUT, 500);
	ck_assert_double_eq(scanstage_transition_progress(&transition), 0);
	ck_assert_double_eq(advance(&transition, 250), 0.5);
	ck_assert_double_eq(advance(&transition, 9000), 1);
	ck_assert(scanstage_transition_is_active(&transition));
	assert_filled(over_white(&transition), 0);
	ck_assert_double_eq(advance(&transition, 16), 1);
	ck_assert(!scanstage_transition_is_active(&transition));
	assert_filled(over_white(&transition), 255);
}

START_TEST(hold_frames_count_updates)
{
	struct scanstage_transition transition = start(IRIS, SCANSTAGE_IN, 100);
	scanstage_transition_set_hold_frames(&transition, _i);
	advance(&transition, 100);
	for (int frame = 0; frame < _i; frame++) {
		ck_assert(scanstage_transition_is_active(&transition));
		advance(&transition, 0);
	}
	ck_assert(!scanstage_transition_is_active(&transition));
}

START_TEST(sub_steps_carry_the_rest_and_only_for_a_wipe)
{
	static const double updates[] = { 8, 8, 50, 14, 47, 1 };
	static const double stepped[] = { 0, 16, 64, 80, 112, 128 };
	static const double smooth[] = { 8, 16, 66, 80, 127, 128 };
	struct scanstage_transition transition = start(_i, SCANSTAGE_OUT, 128);
	scanstage_transition_set_sub_step(&transition, 16);
	for (size_t i = 0; i < LENGTH(updates); i++)
		ck_assert_double_eq(advance(&transition, updates[i]) * 128,
		                    (_i == WIPE ? stepped : smooth)[i]);
}

START_TEST(fractions_of_a_millisecond_add_up_exactly)
{
	struct scanstage_transition transition = start(FADE, SCANSTAGE_OUT, 2);
	for (int i = 0; i < 10; i++)
		advance(&transition, 0.1);
	ck_assert_double_eq(scanstage_transition_progress(&transition), 0.5);
}

START_TEST(no_duration_is_never_active)
{
	const double durations[] = { 0, -1, NAN };
	struct scanstage_transition transition = start(FADE, SCANSTAGE_OUT, durations[_i]);
	ck_assert(!scanstage_transition_is_active(&transition));
	ck_assert_double_eq(scanstage_transition_progress(&transition), 1);
	assert_filled(over_white(&transition), 255);
}

START_TEST(wild_times_are_tamed)
{
	struct scanstage_transition transition = start(FADE, SCANSTAGE_OUT, INFINITY);
	ck_assert_double_eq(advance(&transition, NAN), 0);
	ck_assert_double_eq(advance(&transition, 50 * 86400e3), 0.5);
	ck_assert_double_eq(advance(&transition, -1000), 0.5);
	assert_filled(over_white(&transition), 127);
	ck_assert_double_eq(advance(&transition, 1e300), 1);
}

START_TEST(half_of_white)
{
	static const struct {
		enum scanstage_format format;
		uint32_t pixel;
	} halves[] = {
		{ SCANSTAGE_FORMAT_RGB565, 0x7bef },
		{ SCANSTAGE_FORMAT_RGB332, 0x6d },
		{ SCANSTAGE_FORMAT_XRGB8888, 0x7f7f7f7f },
		{ SCANSTAGE_FORMAT_GREY8, 0x7f },
	};
	enum scanstage_format format = halves[_i].format;
	uint32_t pixel = UINT32_MAX;
	struct scanstage_transition transition = start(FADE, SCANSTAGE_OUT, 500);
	advance(&transition, 250);
	scanstage_transition_apply(&transition,
	                           &(struct scanstage_buffer){ &pixel, 1, 1, 4, format, NULL });
	ck_assert_uint_eq(pixel_load(&pixel, 0, format), halves[_i].pixel);
}

START_TEST(each_direction_has_its_centre_and_init_forgets_it)
{
	bool out = _i == SCANSTAGE_OUT;
	struct scanstage_transition transition = start(IRIS, _i, 100);
	scanstage_transition_set_out_center(&transition, 0, 0);
	scanstage_transition_set_in_center(&transition, SIDE - 1, 0);
	advance(&transition, out ? 95 : 5);
	struct picture picture = over_white(&transition);
	ck_assert_int_eq(picture.at[0][0], out ? 255 : 0);
	ck_assert_int_eq(picture.at[0][SIDE - 1], out ? 0 : 255);
	ck_assert_int_eq(picture.at[SIDE / 2][SIDE / 2], 0);

	scanstage_transition_init(&transition, IRIS, _i, 100);
	advance(&transition, out ? 95 : 5);
	picture = over_white(&transition);
	ck_assert_int_eq(picture.at[0][0] | picture.at[0][SIDE - 1], 0);
	ck_assert_int_eq(picture.at[SIDE / 2][SIDE / 2], 255);
}

START_TEST(a_wipe_starts_top_right)
{
	struct scanstage_transition transition = start(WIPE, SCANSTAGE_OUT, 256);
	advance(&transition, 15);
	static const uint8_t top_row[SIDE] = { 255, 255, 255, 255, 255, 255, 255, 127, 0 };
	struct picture picture = over_white(&transition);
	ck_assert_mem_eq(picture.at[0], top_row, SIDE);
}

START_TEST(a_finished_transition_writes_its_final_picture)
{
	enum scanstage_direction direction = _i % 2;
	struct scanstage_transition transition = start(_i / 2, direction, 10);
	advance(&transition, 10);
	advance(&transition, 10);
	struct picture source = filled(200), result = filled(1);
	struct scanstage_buffer from = view(&source), to = view(&result);
	ck_assert(scanstage_transition_write(&transition, &to, &from));
	assert_filled(result, direction == SCANSTAGE_OUT ? 0 : 200);
	assert_filled(source, 200);
}

START_TEST(bad_buffers_are_refused_untouched)
{
	struct scanstage_transition transition = start(FADE, SCANSTAGE_IN, 10);
	struct picture source = filled(200), result = filled(1);
	struct scanstage_buffer from = view(&source);
	const struct scanstage_buffer bad[] = {
		{ NULL, SIDE, SIDE, SIDE, SCANSTAGE_FORMAT_GREY8, NULL },
		{ &result, SIDE - 1, SIDE, SIDE, SCANSTAGE_FORMAT_GREY8, NULL },
		{ &result, SIDE, -1, SIDE, SCANSTAGE_FORMAT_GREY8, NULL },
		{ &result, SIDE, SIDE, SIDE, SCANSTAGE_FORMAT_RGB565, NULL },
		{ &result, SIDE, SIDE, SIDE, (enum scanstage_format)99, NULL },
		{ &result, SIDE, SIDE, SIDE, SCANSTAGE_FORMAT_INDEXED8, NULL },
		{ &source, SIDE, SIDE, SIDE, SCANSTAGE_FORMAT_RGB332, NULL },
	};
	for (size_t i = 0; i < LENGTH(bad); i++) {
		ck_assert(!scanstage_transition_write(&transition, &bad[i], &from));
		ck_assert(!scanstage_transition_write(&transition, &from, &bad[i]));
	}
	ck_assert(!scanstage_transition_write(&transition, NULL, &from));
	scanstage_transition_apply(&transition, NULL);
	assert_filled(result, 1);
	assert_filled(source, 200);
}

/* One row of three pages, of which only the ends change. Touching the middle one would crash. */
START_TEST(kept_pixels_are_not_touched_in_place)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	uint8_t *row =
		mmap(NULL, 3 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ck_assert_ptr_ne(row, MAP_FAILED);
	memset(row, 255, 3 * page);
	ck_assert_int_eq(mprotect(row + page, page, PROT_NONE), 0);

	struct scanstage_buffer buffer = { row,      3 * (int)page,          1,
		                           3 * page, SCANSTAGE_FORMAT_GREY8, NULL };
	struct scanstage_transition transition = start(_i, SCANSTAGE_OUT, 100);
	advance(&transition, 25);
	scanstage_transition_apply(&transition, &buffer);
	ck_assert_int_eq(row[3 * page - 1], 0);
	ck_assert_int_eq(row[2 * page], 255);
	munmap(row, 3 * page);
}

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, time_is_clamped_and_the_last_picture_is_held_once);
	tcase_add_loop_test(tests, hold_frames_count_updates, 0, 4);
	tcase_add_loop_test(tests, sub_steps_carry_the_rest_and_only_for_a_wipe, FADE, WIPE + 1);
	tcase_add_test(tests, fractions_of_a_millisecond_add_up_exactly);
	tcase_add_loop_test(tests, no_duration_is_never_active, 0, 3);
	tcase_add_test(tests, wild_times_are_tamed);
	tcase_add_loop_test(tests, half_of_white, 0, 4);
	tcase_add_loop_test(tests, each_direction_has_its_centre_and_init_forgets_it, 0, 2);
	tcase_add_test(tests, a_wipe_starts_top_right);
	tcase_add_loop_test(tests, a_finished_transition_writes_its_final_picture, 0, 6);
	tcase_add_test(tests, bad_buffers_are_refused_untouched);
	tcase_add_loop_test(tests, kept_pixels_are_not_touched_in_place, IRIS, WIPE + 1);
}
