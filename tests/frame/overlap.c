#include "frame/overlap.h"
#include "unit.h"

static void count_late(struct overlap *overlap, int frames)
{
	while (frames--)
		overlap_count_frame(overlap, true);
}

static int count_until_off(struct overlap *overlap)
{
	int frames = 0;
	for (; overlap_is_on(overlap); frames++)
		overlap_count_frame(overlap, false);
	return frames;
}

START_TEST(lone_hiccups_cost_no_latency)
{
	struct overlap overlap = { 0 };
	for (int frame = 0; frame < 1000; frame++) {
		overlap_count_frame(&overlap, frame % 9 == 0);
		ck_assert(!overlap_is_on(&overlap));
	}
}
END_TEST

START_TEST(each_failed_try_to_do_without_doubles_the_wait)
{
	static const int waits[] = { 120, 240, 480, 960, 1920, 3600, 3600 };
	struct overlap overlap = { 0 };
	for (size_t i = 0; i < sizeof(waits) / sizeof(*waits); i++) {
		count_late(&overlap, 50);
		ck_assert_int_eq(count_until_off(&overlap), waits[i]);
	}
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, lone_hiccups_cost_no_latency);
	tcase_add_test(tests, each_failed_try_to_do_without_doubles_the_wait);
}
