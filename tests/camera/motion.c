#include "camera/fade.h"
#include "camera/follow.h"
#include "camera/shake.h"
#include "unit.h"

static const struct vec3 goal = { 100, -200, 300 };

static struct vec3 approach_in_steps(double damping, double seconds, int steps)
{
	struct vec3 at = { 0 };
	for (int i = 0; i < steps; i++)
		at = follow_approach(at, goal, damping, seconds / steps);
	return at;
}

START_TEST(damping_does_not_depend_on_the_frame_rate)
{
	ck_assert_double_eq_tol(approach_in_steps(0.1, 1.0 / 60, _i).x, 10, 1e-9);
	ck_assert_double_eq_tol(approach_in_steps(0.1, 1.0 / 30, _i).z, 57, 1e-9);
}
END_TEST

START_TEST(following_snaps_holds_or_arrives)
{
	ck_assert(vec3_equal(approach_in_steps(1, 0, 1), goal));
	ck_assert(vec3_equal(approach_in_steps(0, 10, 1), (struct vec3){ 0 }));
	ck_assert(vec3_equal(approach_in_steps(0.1, 3, 180), goal));
}
END_TEST

START_TEST(shake_is_uniform_within_half_its_intensity)
{
	struct shake shake = { 0 };
	int counts[9] = { 0 };
	shake_start(&shake, 8, AXES_X, 9001);
	for (int i = 0; i < 9000; i++) {
		shake_advance(&shake, 1);
		ck_assert(fabs(shake.offset.x) <= 4 && shake.offset.y == 0);
		counts[(int)shake.offset.x + 4]++;
	}
	for (size_t i = 0; i < LENGTH(counts); i++)
		ck_assert_double_eq_tol(counts[i], 1000, 120);
	shake_advance(&shake, 1);
	ck_assert_double_eq(shake.offset.x, 0);
}
END_TEST

START_TEST(a_fade_turns_back_from_where_it_is)
{
	struct fade fade = { 0 };
	fade_start(&fade, true, COLOR_WHITE, 100);
	fade_advance(&fade, 50);
	fade_start(&fade, false, COLOR_WHITE, 100);
	ck_assert_double_eq(fade_cover(&fade), 0.5);
	fade_advance(&fade, 50);
	ck_assert_double_eq(fade_cover(&fade), 0.25);
	fade_advance(&fade, 999);
	ck_assert_double_eq(fade_cover(&fade), 0);
	fade_start(&fade, false, COLOR_WHITE, 100);
	ck_assert_double_eq(fade_cover(&fade), 1);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, damping_does_not_depend_on_the_frame_rate, 1, 4);
	tcase_add_test(tests, following_snaps_holds_or_arrives);
	tcase_add_test(tests, shake_is_uniform_within_half_its_intensity);
	tcase_add_test(tests, a_fade_turns_back_from_where_it_is);
}
