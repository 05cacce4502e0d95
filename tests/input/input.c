#include "input/input.h"

#include <linux/input.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "input/pad.h"
#include "input/queue.h"
#include "unit.h"

/* Events as text: "+a" is a key, "+2a" a button, and a "!" marks what was forced. */
static char heard[1024];
static struct input_queue queue;
static struct error error;

static void record(const struct input_report *event, void *data)
{
	static const char *const touches[] = { "down", "move", "up", "cancel" };
	char word[64];
	char sign = event->pressed ? '+' : '-';
	if (event->type == INPUT_EVENT_KEY)
		snprintf(word, sizeof(word), "%c%s", sign, event->name);
	else if (event->type == INPUT_EVENT_BUTTON)
		snprintf(word, sizeof(word), "%c%d%s", sign, event->player, event->name);
	else if (event->type == INPUT_EVENT_POINTER_BUTTON)
		snprintf(word, sizeof(word), "%cmouse-%s", sign, event->name);
	else if (event->type == INPUT_EVENT_AXIS)
		snprintf(word, sizeof(word), "%d%s=%g", event->player, event->name, event->value);
	else if (event->type >= INPUT_EVENT_TOUCH_DOWN)
		snprintf(word, sizeof(word), "%s%d(%g,%g)",
		         touches[event->type - INPUT_EVENT_TOUCH_DOWN], event->code, event->x,
		         event->y);
	else
		snprintf(word, sizeof(word), "pointer(%g,%g)", event->x, event->y);
	size_t used = strlen(heard);
	snprintf(heard + used, sizeof(heard) - used, "%s%s%s", used ? " " : "", word,
	         event->forced ? "!" : "");
}

#define assert_heard(expected) \
	do { \
		input_queue_flush(&queue); \
		ck_assert_str_eq(heard, expected); \
		*heard = '\0'; \
	} while (0)

static void set_up(void)
{
	queue = (struct input_queue){ .listener = record };
	*heard = '\0';
}

static void tear_down(void)
{
	input_queue_finish(&queue);
}

static void inject_key(struct input *input, int key, bool pressed)
{
	struct input_report event = { .type = INPUT_EVENT_KEY, .code = key, .pressed = pressed };
	ck_assert(input_inject(input, &event, &error));
}

START_TEST(a_mapped_key_gives_key_then_button)
{
	struct input *input = input_create(NULL, &(struct input_settings){ 0 }, record, NULL);
	inject_key(input, KEY_LEFTCTRL, true);
	inject_key(input, KEY_LEFTCTRL, true);
	inject_key(input, KEY_LEFTCTRL, false);
	inject_key(input, KEY_6, true);
	inject_key(input, KEY_F12, true);
	inject_key(input, KEY_F11, false);
	assert_heard("+leftctrl +1a -leftctrl -1a +6 +2coin +f12");
	input_destroy(input);
	assert_heard("");
}
END_TEST

START_TEST(injection_refuses_what_is_out_of_range)
{
	static const struct input_report bad[] = {
		{ .type = INPUT_EVENT_KEY, .code = BTN_SOUTH },
		{ .type = INPUT_EVENT_KEY, .code = -1 },
		{ .type = INPUT_EVENT_BUTTON, .player = 0 },
		{ .type = INPUT_EVENT_BUTTON, .player = 5 },
		{ .type = INPUT_EVENT_BUTTON, .player = 1, .code = INPUT_BUTTON_COUNT },
		{ .type = INPUT_EVENT_AXIS, .player = 1, .value = NAN },
		{ .type = INPUT_EVENT_AXIS, .player = 1, .code = INPUT_AXIS_COUNT },
		{ .type = INPUT_EVENT_POINTER_POSITION, .x = 1.5 },
		{ .type = INPUT_EVENT_POINTER_MOTION, .y = INFINITY },
		{ .type = INPUT_EVENT_POINTER_BUTTON, .code = INPUT_POINTER_BUTTON_COUNT },
		{ .type = INPUT_EVENT_TOUCH_DOWN, .code = INPUT_INJECTED_TOUCHES },
		{ .type = INPUT_EVENT_DEVICE_ADDED },
	};
	struct input *input = input_create(NULL, &(struct input_settings){ 0 }, record, NULL);
	for (size_t i = 0; i < LENGTH(bad); i++)
		ck_assert_msg(!input_inject(input, &bad[i], &error), "event %zu", i);
	assert_heard("");
	input_destroy(input);
}
END_TEST

static void release_on_key(const struct input_report *event, void *data)
{
	if (event->type == INPUT_EVENT_KEY && event->pressed)
		input_release(*(struct input **)data);
	record(event, NULL);
}

START_TEST(a_listener_may_lend_the_input)
{
	struct input *input = input_create(NULL, &(struct input_settings){ .disabled = true },
	                                   release_on_key, &input);
	input_acquire(input);
	inject_key(input, KEY_1, true);
	assert_heard("+1 +1start -1! -1start!");
	input_destroy(input);
}
END_TEST

START_TEST(two_sources_hold_one_button)
{
	struct source keyboard = { .queue = &queue }, pad = { .queue = &queue, .player = 1 };
	source_set_key(&keyboard, KEY_UP, true);
	source_set_axis(&pad, ABS_HAT0Y, -1);
	source_set_key(&pad, BTN_DPAD_UP, true);
	source_release_all(&keyboard);
	source_set_axis(&pad, ABS_HAT0Y, 0);
	assert_heard("+up +1up -up!");
	source_set_key(&pad, BTN_DPAD_UP, false);
	assert_heard("-1up");
	source_release_all(&pad);
	assert_heard("");
}
END_TEST

START_TEST(an_axis_is_also_two_directions)
{
	struct source pad = { .queue = &queue, .player = 2 };
	source_set_axis(&pad, ABS_X, 0.05);
	assert_heard("");
	source_set_axis(&pad, ABS_X, 0.45);
	source_set_axis(&pad, ABS_X, 0.5);
	source_set_axis(&pad, ABS_X, 0.45);
	assert_heard("2x=0.45 2x=0.5 +2right 2x=0.45");
	source_set_axis(&pad, ABS_X, -1);
	assert_heard("2x=-1 -2right +2left");
	source_release_all(&pad);
	assert_heard("2x=0! -2left!");
}
END_TEST

START_TEST(a_pad_without_a_player_is_silent)
{
	struct source pad = { .queue = &queue };
	source_set_axis(&pad, ABS_X, 1);
	source_set_key(&pad, BTN_SOUTH, true);
	source_release_all(&pad);
	assert_heard("");
}
END_TEST

START_TEST(ranges_come_from_the_device)
{
	ck_assert_double_eq(pad_normalize(0, 0, 255), -1);
	ck_assert_double_eq(pad_normalize(255, 0, 255), 1);
	ck_assert_double_eq_tol(pad_normalize(127, 0, 255), 0, 0.005);
	ck_assert_double_eq(pad_normalize(0, -1, 1), 0);
	ck_assert_double_eq(pad_normalize(-2, -1, 1), -1);
	ck_assert_double_eq(pad_normalize(INT32_MAX, INT32_MIN, INT32_MAX), 1);
	ck_assert_double_eq(pad_normalize(7, 0, 0), 0);
}
END_TEST

START_TEST(touches_end_where_they_were)
{
	struct source screen = { .queue = &queue };
	source_touch(&screen, INPUT_EVENT_TOUCH_MOVE, (struct finger){ 1, 1, 1 });
	source_touch(&screen, INPUT_EVENT_TOUCH_DOWN, (struct finger){ 1, 0.5, 0.25 });
	source_touch(&screen, INPUT_EVENT_TOUCH_DOWN, (struct finger){ 2, 1, 1 });
	source_touch(&screen, INPUT_EVENT_TOUCH_MOVE, (struct finger){ 1, 0.5, 0.5 });
	source_touch(&screen, INPUT_EVENT_TOUCH_MOVE, (struct finger){ 1, 0.5, 0.75 });
	source_touch(&screen, INPUT_EVENT_TOUCH_UP, (struct finger){ .id = 1 });
	source_release_all(&screen);
	assert_heard("down1(0.5,0.25) down2(1,1) move1(0.5,0.75) up1(0.5,0.75) cancel2(1,1)!");
}
END_TEST

START_TEST(motion_merges_but_not_across_a_click)
{
	struct source mouse = { .queue = &queue };
	struct input_report motion = { .type = INPUT_EVENT_POINTER_MOTION, .x = 1, .y = -2 };
	source_emit(&mouse, motion);
	source_emit(&mouse, motion);
	source_set_key(&mouse, BTN_RIGHT, true);
	source_emit(&mouse, motion);
	source_release_all(&mouse);
	assert_heard("pointer(2,-4) +mouse-right pointer(1,-2) -mouse-right!");
}
END_TEST

static void check_alternation(const struct input_report *event, void *data)
{
	bool(*held)[INPUT_BUTTON_COUNT] = data;
	if (event->type != INPUT_EVENT_BUTTON)
		return;
	ck_assert(held[event->player - 1][event->code] != event->pressed);
	held[event->player - 1][event->code] = event->pressed;
}

START_TEST(presses_and_releases_always_alternate)
{
	static const int codes[] = {
		KEY_UP, KEY_R, BTN_DPAD_UP, BTN_DPAD_DOWN, BTN_A, BTN_TRIGGER
	};
	bool held[INPUT_PLAYERS][INPUT_BUTTON_COUNT] = { 0 };
	queue = (struct input_queue){ .listener = check_alternation, .data = held };
	struct source sources[4];
	for (size_t i = 0; i < LENGTH(sources); i++)
		sources[i] = (struct source){ .queue = &queue, .player = (int)i % 3 };
	uint64_t seed = 7;
	for (int i = 0; i < 5000; i++) {
		struct source *source = &sources[unit_random(&seed) % LENGTH(sources)];
		uint64_t choice = unit_random(&seed) % 16;
		if (choice == 0)
			source_release_all(source);
		else if (choice < 6)
			source_set_axis(source, ABS_Y, unit_random_between(&seed, -1, 1));
		else
			source_set_key(source, codes[unit_random(&seed) % LENGTH(codes)],
			               choice % 2);
		input_queue_flush(&queue);
	}
	for (size_t i = 0; i < LENGTH(sources); i++)
		source_release_all(&sources[i]);
	input_queue_flush(&queue);
	ck_assert_ptr_null(memchr(held, true, sizeof(held)));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, a_mapped_key_gives_key_then_button);
	tcase_add_test(tests, injection_refuses_what_is_out_of_range);
	tcase_add_test(tests, a_listener_may_lend_the_input);
	tcase_add_test(tests, two_sources_hold_one_button);
	tcase_add_test(tests, an_axis_is_also_two_directions);
	tcase_add_test(tests, a_pad_without_a_player_is_silent);
	tcase_add_test(tests, ranges_come_from_the_device);
	tcase_add_test(tests, touches_end_where_they_were);
	tcase_add_test(tests, motion_merges_but_not_across_a_click);
	tcase_add_test(tests, presses_and_releases_always_alternate);
}
