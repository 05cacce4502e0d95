#include "output/output.h"

#include "base/clock.h"
#include "unit.h"

enum {
	WIDTH = 8,
	HEIGHT = 6
};

static const struct scanout half = { WIDTH / 2, HEIGHT / 2, { 0, 0, WIDTH, HEIGHT } };

static sd_event *loop;
static struct output *output;
static struct error error;
static int frames;
static int64_t presented_at;
static uint64_t version;

static void on_presented(void *data, int64_t time)
{
	frames++;
	presented_at = time;
}

static void start(double refresh)
{
	struct output_settings settings = { .width = WIDTH, .height = HEIGHT, .refresh = refresh };
	output = output_create_headless(loop, &settings);
	ck_assert_ptr_nonnull(output);
	output->pacer.presented = on_presented;
}

static void set_up(void)
{
	frames = 0;
	output = NULL;
	ck_assert_int_ge(sd_event_new(&loop), 0);
}

static void tear_down(void)
{
	output_destroy(output);
	sd_event_unref(loop);
}

static struct output_state begin(struct scanout scanout)
{
	struct output_state state = { 0 };
	ck_assert_int_eq(output_begin(output, scanout, &state, &error), OUTPUT_BEGUN);
	state.buffer->content.version = ++version;
	return state;
}

static struct output_buffer *commit(struct scanout scanout)
{
	struct output_state state = begin(scanout);
	int before = frames;
	ck_assert(output_commit(output, &state, &error));
	ck_assert_int_eq(frames, before);
	return state.buffer;
}

static void wait_for_frame(void)
{
	for (int before = frames; frames == before;)
		ck_assert_int_ge(sd_event_run(loop, UINT64_MAX), 0);
}

static struct output_buffer *show(struct scanout scanout)
{
	struct output_buffer *buffer = commit(scanout);
	wait_for_frame();
	return buffer;
}

static int count_buffers(void)
{
	int count = 0;
	for (size_t i = 0; i < LENGTH(output->pool); i++)
		count += output->pool[i] != NULL;
	return count;
}

START_TEST(two_buffers_take_turns_and_a_third_is_only_for_drawing_ahead)
{
	start(1000);
	struct output_buffer *first = show(half), *second = show(half);
	ck_assert_ptr_ne(first, second);
	ck_assert_ptr_eq(commit(half), first);
	ck_assert_int_eq(count_buffers(), 2);

	struct output_buffer *third = begin(half).buffer;
	ck_assert(third != first && third != second);
	wait_for_frame();
	ck_assert_ptr_eq(show(half), third); /* the younger of the two that are free */
	ck_assert_ptr_eq(show(half), first);
}
END_TEST

START_TEST(a_buffer_of_another_size_goes_once_it_is_off_the_screen)
{
	start(1000);
	show(half);
	struct output_buffer *small = show(half);
	commit(output_whole_screen(output));
	ck_assert_ptr_eq(output->shown.buffer, small);
	ck_assert_int_eq(count_buffers(), 2);
	wait_for_frame();
	ck_assert_int_eq(output->shown.buffer->width, WIDTH);
	ck_assert_int_eq(count_buffers(), 1);
}
END_TEST

START_TEST(frames_and_repeats_are_whole_periods_apart)
{
	start(200);
	ck_assert_int_eq(output->pacer.period, 5 * NS_PER_MS);
	show(half);
	for (int i = 0; i < 10; i++) {
		int64_t previous = presented_at;
		/* With nothing in flight, it must not affect the next frame. */
		pacer_hurry(&output->pacer);
		if (i % 2)
			output_repeat(output);
		else
			commit(half);
		wait_for_frame();
		ck_assert_int_gt(presented_at, previous);
		ck_assert_int_eq((presented_at - previous) % output->pacer.period, 0);
		ck_assert_int_le(presented_at, monotonic_now());
	}
	ck_assert_int_eq(sd_event_run(loop, 20000), 0);
}
END_TEST

START_TEST(hurry_ends_the_wait)
{
	start(0.001);
	commit(half);
	ck_assert_int_eq(sd_event_run(loop, 0), 0);
	pacer_hurry(&output->pacer);
	ck_assert_int_eq(frames, 0);
	ck_assert_int_gt(sd_event_run(loop, UINT64_MAX), 0);
	ck_assert_int_eq(frames, 1);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, two_buffers_take_turns_and_a_third_is_only_for_drawing_ahead);
	tcase_add_test(tests, a_buffer_of_another_size_goes_once_it_is_off_the_screen);
	tcase_add_test(tests, frames_and_repeats_are_whole_periods_apart);
	tcase_add_test(tests, hurry_ends_the_wait);
}
