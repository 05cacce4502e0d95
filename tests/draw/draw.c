#include <stdlib.h>

#include "draw/list.h"
#include "unit.h"

static const struct {
	const char *text, *formatted;
} good_colors[] = {
	{ "#000", "#000000" },        { "#1aF", "#11aaff" },      { "#102030", "#102030" },
	{ "#ABCDEF80", "#abcdef80" }, { "#ffffffff", "#ffffff" }, { "#00000000", "#00000000" },
};

START_TEST(colours_are_read_in_any_case_and_written_in_one_form)
{
	struct color color;
	char text[COLOR_TEXT_SIZE];
	ck_assert(color_parse(&color, good_colors[_i].text));
	color_format(text, color);
	ck_assert_str_eq(text, good_colors[_i].formatted);
}
END_TEST

START_TEST(channels_come_in_the_order_red_green_blue_alpha)
{
	struct color color;
	ck_assert(color_parse(&color, "#01020304"));
	ck_assert(color.r == 1 && color.g == 2 && color.b == 3 && color.a == 4);
}
END_TEST

static const char *const bad_colors[] = {
	"",         "#",          "fff",  "red",   "#ff",  "#ffff",
	"#fffffff", "#fffffffff", "#ggg", "#fff ", "#0x1", "#-12",
};

START_TEST(what_is_not_a_colour_is_refused)
{
	struct color color = COLOR_WHITE;
	ck_assert(!color_parse(&color, bad_colors[_i]));
	ck_assert_mem_eq(&color, &COLOR_WHITE, sizeof(color));
}
END_TEST

START_TEST(channels_multiply_to_the_nearest_value)
{
	unsigned wrong = 0;
	for (unsigned a = 0; a < 256; a++)
		for (unsigned b = 0; b < 256; b++)
			wrong += channel_multiply(a, b) != lround(a * b / 255.0);
	ck_assert_uint_eq(wrong, 0);
}
END_TEST

START_TEST(premultiplying_takes_in_both_alpha_and_opacity)
{
	struct color color = color_premultiply((struct color){ 255, 100, 0, 204 }, 0.5);
	ck_assert(color.r == 102 && color.g == 40 && color.b == 0 && color.a == 102);
}
END_TEST

static const struct clip_volume volume = { { 10, 20, 300, 200 }, 0.5, 2, NULL };

/* How far inside the volume a point lands; negative if it lands outside. */
static double depth_in_volume(const struct affine *placement, struct vec2 point)
{
	struct vec3 at = affine_flat_point(placement, point.x, point.y);
	struct rect area = volume.area;
	double across = fmin(at.x - area.x * at.z, (area.x + area.width) * at.z - at.x);
	double down = fmin(at.y - area.y * at.z, (area.y + area.height) * at.z - at.y);
	return fmin(fmin(across, down), fmin(at.z - volume.near, volume.far - at.z));
}

static bool contains(const struct polygon *polygon, struct vec2 point)
{
	for (int i = 0; i < polygon->count; i++) {
		struct vec2 a = polygon->corners[i], b = polygon->corners[(i + 1) % polygon->count];
		if ((b.x - a.x) * (point.y - a.y) - (b.y - a.y) * (point.x - a.x) < -1e-9)
			return false;
	}
	return polygon->count >= 3;
}

static struct vec3 random_vector(uint64_t *seed, double across, double deep)
{
	struct vec3 v;
	v.x = unit_random_between(seed, -across, across);
	v.y = unit_random_between(seed, -across, across);
	v.z = unit_random_between(seed, -deep, deep);
	return v;
}

START_TEST(clipping_keeps_just_the_points_that_land_in_the_volume)
{
	uint64_t seed = 1;
	int kept = 0, cut = 0, wrong = 0;
	for (int round = 0; round < 500; round++) {
		double perspective = round % 2 ? 0.02 : 0;
		struct affine placement = { .x = random_vector(&seed, 4, perspective) };
		placement.y = random_vector(&seed, 4, perspective);
		placement.origin =
			vec3_add(random_vector(&seed, 200, 0), (struct vec3){ 160, 120, 1 });
		struct polygon polygon;
		polygon_init(&polygon, (struct rect){ -50, -50, 100, 100 });
		polygon_clip(&polygon, &placement, &volume);

		for (int i = 0; i < polygon.count; i++)
			wrong += !(depth_in_volume(&placement, polygon.corners[i]) > -1e-9);
		for (int i = 0; i < 100; i++) {
			struct vec3 v = random_vector(&seed, 50, 0);
			struct vec2 point = { v.x, v.y };
			bool inside = depth_in_volume(&placement, point) > 0;
			wrong += contains(&polygon, point) != inside;
			kept += inside;
			cut += !inside;
		}
	}
	ck_assert_int_eq(wrong, 0);
	ck_assert(kept > 1000 && cut > 1000);
}
END_TEST

START_TEST(a_shape_as_large_as_the_world_is_clipped_to_a_fraction_of_a_pixel)
{
	struct affine placement = { .x.x = 1, .y.y = 1, .origin.z = 1 };
	axes_turn(&placement.x, &placement.y, 30);
	struct polygon polygon;
	polygon_init(&polygon, (struct rect){ -1e7, -1e7, 2e7, 2e7 });
	polygon_clip(&polygon, &placement, &volume);
	ck_assert_int_eq(polygon.count, 4);
	for (int i = 0; i < polygon.count; i++)
		ck_assert_double_eq_tol(depth_in_volume(&placement, polygon.corners[i]), 0, 1e-6);
}
END_TEST

START_TEST(a_placement_that_is_not_a_number_leaves_nothing)
{
	struct affine placement = { .x.x = NAN, .y.y = 1, .origin.z = 1 };
	struct polygon polygon;
	polygon_init(&polygon, volume.area);
	polygon_clip(&polygon, &placement, &volume);
	ck_assert_int_lt(polygon.count, 3);
}
END_TEST

static int compare_keys(const void *first, const void *second)
{
	const struct draw_key *a = first, *b = second;
	if (a->layer != b->layer)
		return a->layer < b->layer ? -1 : 1;
	if (a->depth != b->depth)
		return a->depth > b->depth ? -1 : 1;
	return (a->quad > b->quad) - (a->quad < b->quad);
}

/* Few layers and depths, so that there are many ties. */
static void add_random_view(struct draw_list *list, struct draw_key *expected, size_t count,
                            uint64_t *seed)
{
	size_t start = draw_list_begin_view(list);
	for (size_t i = 0; i < count; i++) {
		int64_t layer = ((int64_t)(unit_random(seed) % 3) - 1) * INT64_C(0x100000000);
		double depth = (double)(unit_random(seed) % 4) / 2 - 1;
		expected[i] = (struct draw_key){ layer, depth, list->quads.count };
		draw_list_add(list, &(struct draw_quad){ 0 }, layer, depth);
	}
	draw_list_end_view(list, start, &volume);
	qsort(expected, count, sizeof(*expected), compare_keys);
}

START_TEST(each_view_is_sorted_by_layer_then_depth_then_arrival)
{
	uint64_t seed = 2;
	struct draw_list list = { 0 };
	struct draw_key expected[200];
	for (size_t first = 0; first < LENGTH(expected); first++) {
		size_t second = 1 + unit_random(&seed) % (LENGTH(expected) - first);
		draw_list_reset(&list, 320, 240, COLOR_WHITE);
		add_random_view(&list, expected, first, &seed);
		add_random_view(&list, expected + first, second, &seed);

		ck_assert_uint_eq(list.views.count, 2);
		ck_assert_uint_eq(list.views.items[0].count, first);
		ck_assert_uint_eq(list.views.items[1].first, first);
		ck_assert_uint_eq(list.views.items[1].count, second);
		size_t misplaced = 0;
		for (size_t i = 0; i < first + second; i++)
			misplaced += compare_keys(&list.keys.items[i], &expected[i]) != 0;
		ck_assert_uint_eq(misplaced, 0);
	}
	draw_list_finish(&list);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, colours_are_read_in_any_case_and_written_in_one_form, 0,
	                    LENGTH(good_colors));
	tcase_add_test(tests, channels_come_in_the_order_red_green_blue_alpha);
	tcase_add_loop_test(tests, what_is_not_a_colour_is_refused, 0, LENGTH(bad_colors));
	tcase_add_test(tests, channels_multiply_to_the_nearest_value);
	tcase_add_test(tests, premultiplying_takes_in_both_alpha_and_opacity);
	tcase_add_test(tests, clipping_keeps_just_the_points_that_land_in_the_volume);
	tcase_add_test(tests, a_shape_as_large_as_the_world_is_clipped_to_a_fraction_of_a_pixel);
	tcase_add_test(tests, a_placement_that_is_not_a_number_leaves_nothing);
	tcase_add_test(tests, each_view_is_sorted_by_layer_then_depth_then_arrival);
}
