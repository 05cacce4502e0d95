/* What must hold for every view. Loop 0 is the 2D camera and loop 1 the 3D. */
#include "camera/view.h"
#include "unit.h"

#define CASES 20000

static uint64_t seed = 1;

static double between(double low, double high)
{
	return unit_random_between(&seed, low, high);
}

static struct vec3 any_point(double reach)
{
	struct vec3 point;
	point.x = between(-reach, reach);
	point.y = between(-reach, reach);
	point.z = between(-reach, reach);
	return point;
}

static struct view any_view(bool perspective)
{
	struct vec3 place = any_point(50), size = any_point(200), shake = any_point(30);
	struct vec3 eye = any_point(200), angles = any_point(180);
	struct rect viewport = { place.x, place.y, 220 + size.x, 220 + size.y };
	struct vec2 shift = { shake.x, shake.y };
	struct view view;
	if (perspective) {
		struct frustum frustum = { .lens.aspect = viewport.width / viewport.height };
		frustum.lens.fov = between(10, 170);
		frustum.lens.near = between(0.1, 100);
		frustum.lens.far = between(101, 900);
		view_init_3d(&view, viewport,
		             &(struct pose_3d){ eye, angles.x, angles.y, angles.z }, &frustum,
		             shift);
	} else {
		struct pose_2d pose = { { eye.x, eye.y }, between(0.2, 4), angles.x, true };
		view_init_2d(&view, viewport, &pose, shift);
	}
	return view;
}

START_TEST(unproject_undoes_project)
{
	int seen = 0;
	for (int i = 0; i < CASES; i++) {
		struct view view = any_view(_i);
		struct vec3 point = any_point(400), back;
		struct vec2 on_canvas;
		bool visible = view_project(&view, point, &on_canvas);
		ck_assert(isfinite(on_canvas.x) && isfinite(on_canvas.y));
		ck_assert(!view.has_perspective ||
		          visible == frustum_touches_sphere(&view.frustum, point, 0));
		if (!visible)
			continue;
		seen++;
		ck_assert(view_unproject(&view, on_canvas, point.z, &back));
		ck_assert_double_lt(vec3_length(vec3_subtract(back, point)), 1e-6);
	}
	ck_assert_int_gt(seen, CASES / 50);
}
END_TEST

/* Any scale, skew, rotation, tilt and anchor. The clipper, which feeds GL, is the judge. */
START_TEST(nothing_is_culled_that_the_clipper_would_keep)
{
	int culled = 0;
	for (int i = 0; i < CASES; i++) {
		struct view view = any_view(_i);
		struct affine transform = AFFINE_IDENTITY;
		transform.x = any_point(2);
		transform.y = any_point(2);
		transform.origin = any_point(300);
		struct vec3 corner = any_point(60), size = any_point(40);
		struct rect shape = { corner.x, corner.y, 41 + size.x, 41 + size.y };
		if (view_may_show(&view, &transform, shape))
			continue;
		culled++;
		struct affine placement = affine_compose(&view.projection, &transform);
		struct polygon polygon;
		polygon_init(&polygon, shape);
		polygon_clip(&polygon, &placement, &view.volume);
		ck_assert_msg(polygon.count < 3, "case %d is culled, but can be seen", i);
	}
	ck_assert(culled > CASES / 10 && culled < CASES * 9 / 10);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, unproject_undoes_project, 0, 2);
	tcase_add_loop_test(tests, nothing_is_culled_that_the_clipper_would_keep, 0, 2);
}
