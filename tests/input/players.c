#include <limits.h>
#include <linux/input.h>
#include <stdio.h>
#include <string.h>

#include "input/control.h"
#include "input/kind.h"
#include "input/players.h"
#include "unit.h"

static struct input_settings settings;
static struct error error;

static void set_up(void)
{
	settings = (struct input_settings){ 0 };
}

static void set(int player, const char *key, const char *value)
{
	ck_assert_msg(input_settings_apply(&settings, player, key, value, &error), "%s",
	              error.message);
}

/* Such as "2coin", or "" for no button. */
static const char *mapped(int control, int owner)
{
	static char text[32];
	struct player_button target = control_map(&settings, control, owner);
	snprintf(text, sizeof(text), "%d%s", target.player, input_button_names[target.button]);
	return target.player ? text : "";
}

START_TEST(every_key_is_found_by_its_name)
{
	ck_assert_str_eq(input_key_name(KEY_LEFTCTRL), "leftctrl");
	ck_assert_ptr_null(input_key_name(BTN_LEFT));
	for (int key = 0; key < KEY_CNT; key++) {
		int found = -1;
		if (input_key_name(key))
			ck_assert(input_key_from_name(input_key_name(key), &found, &error) &&
			          found == key);
	}
}
END_TEST

START_TEST(defaults_are_mames_and_the_kernels)
{
	ck_assert_str_eq(mapped(KEY_LEFTALT, 0), "1b");
	ck_assert_str_eq(mapped(KEY_G, 0), "2right");
	ck_assert_str_eq(mapped(KEY_RIGHTCTRL, 0), "3a");
	ck_assert_str_eq(mapped(KEY_8, 0), "4coin");
	ck_assert_str_eq(mapped(BTN_SOUTH, 3), "3a");
	ck_assert_str_eq(mapped(BTN_BASE4, 2), "2start");
	ck_assert_str_eq(mapped(CONTROL_MINUS(ABS_HAT0X), 1), "1left");
	ck_assert_str_eq(mapped(KEY_RESERVED, 1), "");
}
END_TEST

START_TEST(a_keyboard_with_a_player_sends_it_the_first_players_keys)
{
	ck_assert_str_eq(mapped(KEY_UP, 3), "3up");
	ck_assert_str_eq(mapped(KEY_R, 3), "2up");
}
END_TEST

START_TEST(keys_replace_keys_and_pad_controls_pad_controls)
{
	set(1, "Start", "Enter, KEY_KPENTER");
	ck_assert_str_eq(mapped(KEY_ENTER, 0), "1start");
	ck_assert_str_eq(mapped(KEY_KPENTER, 0), "1start");
	ck_assert_str_eq(mapped(KEY_1, 0), "");
	ck_assert_str_eq(mapped(BTN_START, 1), "1start");

	set(2, "a", "btn_b abs_z+ 0x12c");
	ck_assert_str_eq(mapped(BTN_EAST, 2), "2a");
	ck_assert_str_eq(mapped(CONTROL_PLUS(ABS_Z), 2), "2a");
	ck_assert_str_eq(mapped(0x12c, 2), "2a");
	ck_assert_str_eq(mapped(BTN_SOUTH, 2), "");
	ck_assert_str_eq(mapped(KEY_A, 0), "2a");
	ck_assert_str_eq(mapped(BTN_EAST, 1), "1b");

	set(1, "coin", "none");
	ck_assert_str_eq(mapped(KEY_5, 0), "");
	ck_assert_str_eq(mapped(BTN_SELECT, 1), "");
}
END_TEST

static const struct {
	int player;
	const char *key, *value, *message;
} refusals[] = {
	{ 1, "strat", "1", "did you mean \"start\"" },
	{ 1, "devise", "x", "did you mean \"device\"" },
	{ 1, "trigger", "x", "there are up, down" },
	{ 1, "a", "x, leftcrtl", "did you mean \"leftctrl\"" },
	{ 1, "a", "btn_suoth", "did you mean \"btn_south\"" },
	{ 1, "a", "abs_x", "needs a direction" },
	{ 1, "a", "btn_left", "a mouse's button" },
	{ 1, "a", "0x999", "not a code" },
	{ 1, "a", "", "say none" },
	{ 1, "a", "1 2 3 4 5 6 7 8 9", "more than 8" },
	{ 2, "a", "f5", "already player 1's pause" },
	{ 1, "device", "/dev/input/event3", "--doctor" },
	{ 5, "a", "x", "no player 5" },
	{ 0, "grab", "maybe", "neither yes nor no" },
	{ 0, "deadzone", "0.2", "did you mean \"dead-zone\"" },
	{ 0, "dead-zone", "nan", "from 0 to 0.9" },
	{ 0, "start", "1", "[player N]" },
};

START_TEST(a_bad_setting_is_explained_and_changes_nothing)
{
	set(1, "pause", "f5");
	ck_assert(!input_settings_apply(&settings, refusals[_i].player, refusals[_i].key,
	                                refusals[_i].value, &error));
	ck_assert_msg(strstr(error.message, refusals[_i].message), "%s", error.message);
	ck_assert_str_eq(mapped(KEY_LEFTCTRL, 0), "1a");
	ck_assert_str_eq(mapped(KEY_X, 0), "1r");
	ck_assert(!settings.shared && !settings.has_dead_zone && !*settings.players[0].device);
}
END_TEST

START_TEST(patterns_match_a_whole_name_or_path)
{
	struct input_device device = { .name = "Acme, Inc. [2P] Stick", .path = "usb-1.2/input0" };
	ck_assert(patterns_match("acme, inc. [2p] stick", &device));
	ck_assert(patterns_match("other , \"*stick\"", &device));
	ck_assert(patterns_match("usb-1.2/*", &device));
	ck_assert(!patterns_match("usb-1.2", &device));
	ck_assert(!patterns_match("", &(struct input_device){ .name = "x", .path = "" }));
}
END_TEST

static struct identity plugged(enum input_device_kind kind, char *name, char *path)
{
	return (struct identity){ .device = { .kind = kind, .name = name, .path = path },
		                  .has_port = *path };
}

/* Deals in several orders of arrival. `expected` has a digit for each device. */
static void assert_assigned(struct identity *devices, const char *expected)
{
	size_t count = strlen(expected);
	uint64_t seed = 1;
	for (int round = 0; round < 20; round++) {
		struct identity *all[8];
		for (size_t i = 0; i < count; i++) {
			devices[i].arrival = (long)(unit_random(&seed) % 1000);
			all[(i + round) % count] = &devices[i];
		}
		players_assign(&settings, all, count);
		for (size_t i = 0; i < count; i++)
			ck_assert_int_eq(devices[i].device.player, expected[i] - '0');
	}
}

START_TEST(players_follow_the_ports)
{
	struct identity devices[] = {
		plugged(INPUT_KIND_PAD, "Encoder", "usb-1.10/input0"),
		plugged(INPUT_KIND_PAD, "Twin", "usb-1.2/input0/2"),
		plugged(INPUT_KIND_PAD, "Twin", "usb-1.2/input0"),
		plugged(INPUT_KIND_PAD, "Wireless", ""),
		plugged(INPUT_KIND_GPIO, "button@17", "gpio-keys/input0"),
		plugged(INPUT_KIND_GPIO, "button@18", "gpio-keys/input0"),
		plugged(INPUT_KIND_KEYBOARD, "I-PAC", "usb-1.1/input0"),
	};
	assert_assigned(devices, "3214110");

	set(1, "device", "usb-1.10/input0");
	set(4, "device", "button@18, I-PAC");
	assert_assigned(devices, "1320144");

	set(3, "device", "twin");
	set(4, "device", "twin");
	assert_assigned(devices, "1432110");
}
END_TEST

static enum input_device_kind kind_of(struct traits traits, int first_key, int second_key)
{
	enum {
		BITS = sizeof(long) * CHAR_BIT
	};
	unsigned long words[KEY_CNT / BITS] = { 0 };
	if (first_key)
		words[first_key / BITS] |= 1UL << first_key % BITS;
	if (second_key)
		words[second_key / BITS] |= 1UL << second_key % BITS;
	char keys[256] = "";
	for (int i = MAX(first_key, second_key) / BITS; i >= 0; i--)
		snprintf(keys + strlen(keys), sizeof(keys) - strlen(keys), "%lx ", words[i]);
	traits.keys = keys;
	traits.phys = traits.phys ? traits.phys : "usb-1/input0";
	return kind_from_traits(&traits);
}

START_TEST(devices_are_told_apart)
{
	struct traits plain = { 0 }, gpio = { .phys = "gpio-keys/input0" };
	ck_assert_int_eq(kind_of(plain, BTN_TRIGGER, 0), INPUT_KIND_PAD);
	ck_assert_int_eq(kind_of(plain, BTN_SOUTH, KEY_HOMEPAGE), INPUT_KIND_PAD);
	ck_assert_int_eq(kind_of(plain, BTN_0, 0), INPUT_KIND_PAD);
	ck_assert_int_eq(kind_of(plain, BTN_0, KEY_VOLUMEUP), INPUT_KIND_KEYBOARD);
	ck_assert_int_eq(kind_of(plain, KEY_POWER, KEY_WAKEUP), INPUT_KIND_SYSTEM);
	ck_assert_int_eq(kind_of(gpio, KEY_5, 0), INPUT_KIND_GPIO);
	ck_assert_int_eq(kind_of(gpio, BTN_START, 0), INPUT_KIND_GPIO);
	ck_assert_int_eq(kind_of(gpio, KEY_POWER, 0), INPUT_KIND_SYSTEM);
	ck_assert_int_eq(kind_of((struct traits){ .has_switches = true }, 0, 0), INPUT_KIND_SYSTEM);
	ck_assert_int_eq(kind_of((struct traits){ .has_axes = true }, 0, 0), INPUT_KIND_OTHER);
	ck_assert_int_eq(kind_of((struct traits){ .bus = BUS_CEC }, KEY_UP, 0), INPUT_KIND_SYSTEM);
	ck_assert_int_eq(kind_of((struct traits){ .is_keyboard = true }, KEY_A, BTN_TRIGGER),
	                 INPUT_KIND_KEYBOARD);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, NULL);
	tcase_add_test(tests, every_key_is_found_by_its_name);
	tcase_add_test(tests, defaults_are_mames_and_the_kernels);
	tcase_add_test(tests, a_keyboard_with_a_player_sends_it_the_first_players_keys);
	tcase_add_test(tests, keys_replace_keys_and_pad_controls_pad_controls);
	tcase_add_loop_test(tests, a_bad_setting_is_explained_and_changes_nothing, 0,
	                    LENGTH(refusals));
	tcase_add_test(tests, patterns_match_a_whole_name_or_path);
	tcase_add_test(tests, players_follow_the_ports);
	tcase_add_test(tests, devices_are_told_apart);
}
