#include "frame/layout.h"
#include "unit.h"

/* Where the top left and bottom right of a 320x240 canvas land. */
static const struct {
	enum fit fit;
	int width, height, quarter_turns;
	struct vec2 first, last;
} cases[] = {
	{ FIT_INTEGER, 320, 240, 0, { 0, 0 }, { 320, 240 } },
	{ FIT_INTEGER, 1920, 1080, 0, { 320, 60 }, { 1600, 1020 } },
	{ FIT_INTEGER, 323, 241, 0, { 1, 0 }, { 321, 240 } },
	{ FIT_INTEGER, 160, 160, 0, { 0, 20 }, { 160, 140 } },
	{ FIT_CONTAIN, 1920, 1080, 0, { 240, 0 }, { 1680, 1080 } },
	{ FIT_COVER, 1920, 1080, 0, { 0, -180 }, { 1920, 1260 } },
	{ FIT_STRETCH, 1920, 1080, 0, { 0, 0 }, { 1920, 1080 } },
	{ FIT_INTEGER, 480, 640, 1, { 480, 0 }, { 0, 640 } },
	{ FIT_INTEGER, 640, 480, 2, { 640, 480 }, { 0, 0 } },
	{ FIT_INTEGER, 480, 640, 3, { 0, 640 }, { 480, 0 } },
	{ FIT_INTEGER, 1920, 1080, 1, { 1320, 60 }, { 600, 1020 } },
};

static void assert_lands(const struct affine *placement, struct vec2 from, struct vec2 to)
{
	struct vec3 at = affine_flat_point(placement, from.x, from.y);
	ck_assert_double_eq_tol(at.x, to.x, 1e-9);
	ck_assert_double_eq_tol(at.y, to.y, 1e-9);
	ck_assert_double_eq(at.z, 1);
}

START_TEST(a_canvas_is_fitted_centred_and_turned_clockwise)
{
	struct stage stage = { .width = 320, .height = 240, .fit = cases[_i].fit };
	struct affine placement =
		layout_place(&stage, cases[_i].width, cases[_i].height, cases[_i].quarter_turns);
	assert_lands(&placement, (struct vec2){ 0, 0 }, cases[_i].first);
	assert_lands(&placement, (struct vec2){ 320, 240 }, cases[_i].last);
}
END_TEST

static int random_size(uint64_t *seed)
{
	return 1 + (int)(unit_random(seed) % MAX_TEXTURE_SIZE);
}

START_TEST(any_canvas_starts_on_a_pixel_near_the_middle_and_keeps_to_its_fit)
{
	uint64_t seed = 1;
	for (int round = 0; round < 400; round++) {
		struct stage stage = { .width = random_size(&seed), .fit = round % 4 };
		stage.height = random_size(&seed);
		int width = random_size(&seed), height = random_size(&seed);
		struct affine placement = layout_place(&stage, width, height, round / 4 % 4);
		struct vec3 first = placement.origin;
		struct vec3 last = affine_flat_point(&placement, stage.width, stage.height);

		ck_assert(first.x == floor(first.x) && first.y == floor(first.y));
		ck_assert_double_eq_tol((first.x + last.x) / 2, width / 2.0, 1);
		ck_assert_double_eq_tol((first.y + last.y) / 2, height / 2.0, 1);
		double spare_x = width - fabs(last.x - first.x);
		double spare_y = height - fabs(last.y - first.y);
		if (stage.fit == FIT_INTEGER)
			ck_assert_double_gt(MIN(spare_x, spare_y), -1e-9);
		if (stage.fit == FIT_CONTAIN || stage.fit == FIT_STRETCH)
			ck_assert_double_eq_tol(MIN(spare_x, spare_y), 0, 1e-9);
		if (stage.fit == FIT_COVER || stage.fit == FIT_STRETCH)
			ck_assert_double_eq_tol(MAX(spare_x, spare_y), 0, 1e-9);
	}
}
END_TEST

static const struct {
	const char *connector;
	int width, height;
	double aspect;
	int square_width;
} shapes[] = {
	{ "Composite-1", 720, 240, 0, 320 },         { "Composite-1", 720, 576, 0, 768 },
	{ "Composite-1", 720, 576, 16.0 / 9, 1024 }, { "HDMI-A-1", 720, 480, 0, 640 },
	{ "HDMI-A-1", 1920, 480, 0, 1920 },          { "DSI-1", 720, 480, 0, 720 },
	{ "DPI-1", 2560, 240, 4.0 / 3, 320 },        { "headless", 720, 240, 0, 720 },
};

START_TEST(a_television_is_four_by_three_unless_told_otherwise)
{
	ck_assert_int_eq(layout_square_width(shapes[_i].connector, shapes[_i].width,
	                                     shapes[_i].height, shapes[_i].aspect),
	                 shapes[_i].square_width);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_television_is_four_by_three_unless_told_otherwise, 0,
	                    LENGTH(shapes));
	tcase_add_loop_test(tests, a_canvas_is_fitted_centred_and_turned_clockwise, 0,
	                    LENGTH(cases));
	tcase_add_test(tests, any_canvas_starts_on_a_pixel_near_the_middle_and_keeps_to_its_fit);
}
