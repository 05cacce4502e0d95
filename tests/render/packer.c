#include "render/packer.h"
#include "unit.h"

#define WIDTH 256
#define HEIGHT 192

static bool overlap(struct box a, struct box b)
{
	return !rect_is_empty(rect_intersect(rect_from_box(a), rect_from_box(b)));
}

START_TEST(boxes_stay_on_the_page_and_apart_and_use_most_of_it)
{
	uint64_t seed = (uint64_t)_i;
	struct packer packer = { 0 };
	packer_reset(&packer, WIDTH, HEIGHT);
	struct box placed[500];
	int count = 0, area = 0, overlaps = 0;
	for (size_t i = 0; i < LENGTH(placed); i++) {
		struct box box = { .width = 1 + (int)(unit_random(&seed) % 40) };
		box.height = 1 + (int)(unit_random(&seed) % 40);
		if (!packer_place(&packer, &box))
			continue;
		ck_assert(box.x >= 0 && box.x + box.width <= WIDTH);
		ck_assert(box.y >= 0 && box.y + box.height <= HEIGHT);
		for (int j = 0; j < count; j++)
			overlaps += overlap(box, placed[j]);
		placed[count++] = box;
		area += box.width * box.height;
	}
	ck_assert_int_eq(overlaps, 0);
	ck_assert_int_gt(area, WIDTH * HEIGHT / 2);
	packer_finish(&packer);
}
END_TEST

START_TEST(equal_tiles_fill_the_page_and_a_reset_gives_it_back)
{
	struct packer packer = { 0 };
	for (int round = 0; round < 2; round++) {
		packer_reset(&packer, WIDTH, HEIGHT);
		for (int i = 0; i < WIDTH / 16 * (HEIGHT / 16); i++)
			ck_assert(packer_place(&packer, &(struct box){ 0, 0, 16, 16 }));
		ck_assert(!packer_place(&packer, &(struct box){ 0, 0, 1, 1 }));
	}
	packer_finish(&packer);
}
END_TEST

START_TEST(a_box_that_is_too_large_takes_no_room)
{
	struct packer packer = { 0 };
	packer_reset(&packer, WIDTH, HEIGHT);
	ck_assert(!packer_place(&packer, &(struct box){ 0, 0, WIDTH + 1, 1 }));
	ck_assert(!packer_place(&packer, &(struct box){ 0, 0, 1, HEIGHT + 1 }));
	ck_assert(packer_place(&packer, &(struct box){ 0, 0, WIDTH, HEIGHT }));
	packer_finish(&packer);
}
END_TEST

START_TEST(a_low_box_takes_a_tall_shelf_only_as_a_last_resort)
{
	struct packer packer = { 0 };
	packer_reset(&packer, WIDTH, HEIGHT);
	struct box tall = { 0, 0, 8, HEIGHT - 8 }, wide = { 0, 0, WIDTH - 8, 8 }, last = wide;
	ck_assert(packer_place(&packer, &tall) && packer_place(&packer, &wide));
	ck_assert_int_eq(wide.y, tall.height);
	ck_assert(packer_place(&packer, &last));
	ck_assert(last.x == tall.width && last.y == 0);
	packer_finish(&packer);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, boxes_stay_on_the_page_and_apart_and_use_most_of_it, 0, 10);
	tcase_add_test(tests, equal_tiles_fill_the_page_and_a_reset_gives_it_back);
	tcase_add_test(tests, a_box_that_is_too_large_takes_no_room);
	tcase_add_test(tests, a_low_box_takes_a_tall_shelf_only_as_a_last_resort);
}
