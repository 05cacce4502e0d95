#include "input/control.h"

/*
 * MAME's keys for each player, with its buttons 1 to 8 as a, b, x, y, l, r, l2 and r2. The
 * cabinet's own switches count as the first player's.
 */
static const uint16_t default_keys[INPUT_BUTTON_COUNT][INPUT_PLAYERS] = {
	[INPUT_BUTTON_UP] = { KEY_UP, KEY_R, KEY_I, KEY_KP8 },
	[INPUT_BUTTON_DOWN] = { KEY_DOWN, KEY_F, KEY_K, KEY_KP2 },
	[INPUT_BUTTON_LEFT] = { KEY_LEFT, KEY_D, KEY_J, KEY_KP4 },
	[INPUT_BUTTON_RIGHT] = { KEY_RIGHT, KEY_G, KEY_L, KEY_KP6 },
	[INPUT_BUTTON_A] = { KEY_LEFTCTRL, KEY_A, KEY_RIGHTCTRL, KEY_KP0 },
	[INPUT_BUTTON_B] = { KEY_LEFTALT, KEY_S, KEY_RIGHTSHIFT, KEY_KPDOT },
	[INPUT_BUTTON_X] = { KEY_SPACE, KEY_Q, KEY_ENTER, KEY_KPENTER },
	[INPUT_BUTTON_Y] = { KEY_LEFTSHIFT, KEY_W },
	[INPUT_BUTTON_L] = { KEY_Z, KEY_E },
	[INPUT_BUTTON_R] = { KEY_X },
	[INPUT_BUTTON_L2] = { KEY_C },
	[INPUT_BUTTON_R2] = { KEY_V },
	[INPUT_BUTTON_START] = { KEY_1, KEY_2, KEY_3, KEY_4 },
	[INPUT_BUTTON_COIN] = { KEY_5, KEY_6, KEY_7, KEY_8 },
	[INPUT_BUTTON_MENU] = { KEY_TAB },
	[INPUT_BUTTON_BACK] = { KEY_ESC },
	[INPUT_BUTTON_PAUSE] = { KEY_P },
	[INPUT_BUTTON_SERVICE] = { KEY_9 },
	[INPUT_BUTTON_TEST] = { KEY_F2 },
	[INPUT_BUTTON_TILT] = { KEY_T },
};

/* The kernel's gamepad codes; then a joystick's buttons, and unnamed ones, in their order. */
static const uint16_t default_pad[INPUT_BUTTON_COUNT][3] = {
	[INPUT_BUTTON_UP] = { BTN_DPAD_UP, CONTROL_MINUS(ABS_HAT0Y), CONTROL_MINUS(ABS_Y) },
	[INPUT_BUTTON_DOWN] = { BTN_DPAD_DOWN, CONTROL_PLUS(ABS_HAT0Y), CONTROL_PLUS(ABS_Y) },
	[INPUT_BUTTON_LEFT] = { BTN_DPAD_LEFT, CONTROL_MINUS(ABS_HAT0X), CONTROL_MINUS(ABS_X) },
	[INPUT_BUTTON_RIGHT] = { BTN_DPAD_RIGHT, CONTROL_PLUS(ABS_HAT0X), CONTROL_PLUS(ABS_X) },
	[INPUT_BUTTON_A] = { BTN_A, BTN_TRIGGER, BTN_0 },
	[INPUT_BUTTON_B] = { BTN_B, BTN_THUMB, BTN_1 },
	[INPUT_BUTTON_X] = { BTN_X, BTN_THUMB2, BTN_2 },
	[INPUT_BUTTON_Y] = { BTN_Y, BTN_TOP, BTN_3 },
	[INPUT_BUTTON_L] = { BTN_TL, BTN_TOP2, BTN_4 },
	[INPUT_BUTTON_R] = { BTN_TR, BTN_PINKIE, BTN_5 },
	[INPUT_BUTTON_L2] = { BTN_TL2, BTN_BASE, BTN_6 },
	[INPUT_BUTTON_R2] = { BTN_TR2, BTN_BASE2, BTN_7 },
	[INPUT_BUTTON_COIN] = { BTN_SELECT, BTN_BASE3, BTN_8 },
	[INPUT_BUTTON_START] = { BTN_START, BTN_BASE4, BTN_9 },
	[INPUT_BUTTON_MENU] = { BTN_MODE, BTN_BASE5 },
	[INPUT_BUTTON_BACK] = { BTN_BASE6 },
};

int control_find_binding(const struct input_player_settings *player, int control)
{
	for (int button = 0; button < INPUT_BUTTON_COUNT; button++)
		for (int i = 0; i < player->bindings[button].count; i++)
			if (player->bindings[button].controls[i] == control)
				return button;
	return -1;
}

static struct player_button map_key(const struct input_settings *settings, int key)
{
	for (int i = 0; i < INPUT_PLAYERS; i++) {
		int button = control_find_binding(&settings->players[i], key);
		if (button >= 0)
			return (struct player_button){ i + 1, button };
	}
	for (int i = 0; i < INPUT_PLAYERS; i++)
		for (int button = 0; button < INPUT_BUTTON_COUNT; button++)
			if (default_keys[button][i] == key &&
			    !settings->players[i].bindings[button].replaces_keys)
				return (struct player_button){ i + 1, button };
	return (struct player_button){ 0 };
}

static int map_pad(const struct input_player_settings *player, int control)
{
	int bound = control_find_binding(player, control);
	if (bound >= 0)
		return bound;
	for (int button = 0; button < INPUT_BUTTON_COUNT; button++)
		for (size_t i = 0; i < LENGTH(default_pad[0]); i++)
			if (default_pad[button][i] == control &&
			    !player->bindings[button].replaces_pad)
				return button;
	return -1;
}

struct player_button control_map(const struct input_settings *settings, int control, int owner)
{
	if (input_key_name(control)) {
		struct player_button target = map_key(settings, control);
		/* Identical keyboard encoders all send the first player's keys. */
		if (target.player == 1 && owner)
			target.player = owner;
		return target;
	}
	int button = owner && control ? map_pad(&settings->players[owner - 1], control) : -1;
	return button < 0 ? (struct player_button){ 0 } : (struct player_button){ owner, button };
}
