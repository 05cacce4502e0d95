#include "camera/view.h"
#include "unit.h"

static const struct lens square = { .fov = 90, .aspect = 1, .near = 1, .far = 100 };

static struct frustum frustum_at(struct pose_3d pose)
{
	struct frustum frustum;
	struct error error;
	ck_assert(frustum_set_lens(&frustum, &square, &error));
	struct matrix4 projection = frustum_projection(&frustum), view = pose_view_matrix(&pose);
	frustum_set_planes(&frustum, &projection, &view);
	return frustum;
}

static const struct lens bad_lenses[] = {
	{ 0, 1, 1, 2 },  { 180, 1, 1, 2 },       { NAN, 1, 1, 2 },       { 60, 0, 1, 2 },
	{ 60, 1, 0, 2 }, { 60, INFINITY, 1, 2 }, { 60, 1, 1, INFINITY }, { 60, 1, 2, 2 },
	{ 60, 1, 3, 2 }, { 60, 1, NAN, 2 },
};

START_TEST(a_bad_lens_is_refused_whole)
{
	struct frustum frustum = frustum_at((struct pose_3d){ 0 });
	struct error error;
	ck_assert(!frustum_set_lens(&frustum, &bad_lenses[_i], &error));
	ck_assert_mem_eq(&frustum.lens, &square, sizeof(square));
}
END_TEST

START_TEST(planes_are_unit_and_face_inwards)
{
	const struct plane expected[] = {
		{ { M_SQRT1_2, 0, M_SQRT1_2 }, 0 },
		{ { -M_SQRT1_2, 0, M_SQRT1_2 }, 0 },
		{ { 0, -M_SQRT1_2, M_SQRT1_2 }, 0 },
		{ { 0, M_SQRT1_2, M_SQRT1_2 }, 0 },
		{ { 0, 0, 1 }, -1 },
		{ { 0, 0, -1 }, 100 },
	};
	struct plane plane = frustum_at((struct pose_3d){ 0 }).planes[_i];
	ck_assert_double_lt(vec3_length(vec3_subtract(plane.normal, expected[_i].normal)), 1e-9);
	ck_assert_double_eq_tol(plane.offset, expected[_i].offset, 1e-9);
}
END_TEST

/* For an eye at (5, 6, 7) that looks along x. */
static const struct {
	struct vec3 point;
	double distance;
} outside[] = {
	{ { 5.5, 6, 7 }, 0.5 },     { { 115, 6, 7 }, 10 },      { { 15, 18, 7 }, M_SQRT2 },
	{ { 15, -6, 7 }, M_SQRT2 }, { { 15, 6, 19 }, M_SQRT2 }, { { 15, 6, -5 }, M_SQRT2 },
};

START_TEST(a_sphere_touches_once_it_reaches_a_plane)
{
	struct frustum frustum = frustum_at((struct pose_3d){ .eye = { 5, 6, 7 }, .yaw = 90 });
	ck_assert(frustum_touches_sphere(&frustum, (struct vec3){ 15, 15, -2 }, 0));
	ck_assert(!frustum_touches_sphere(&frustum, outside[_i].point, 0));
	ck_assert(
		!frustum_touches_sphere(&frustum, outside[_i].point, outside[_i].distance - 1e-6));
	ck_assert(frustum_touches_sphere(&frustum, outside[_i].point, outside[_i].distance + 1e-6));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_bad_lens_is_refused_whole, 0, LENGTH(bad_lenses));
	tcase_add_loop_test(tests, planes_are_unit_and_face_inwards, 0, 6);
	tcase_add_loop_test(tests, a_sphere_touches_once_it_reaches_a_plane, 0, LENGTH(outside));
}
