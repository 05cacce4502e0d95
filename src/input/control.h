#ifndef INPUT_CONTROL_H
#define INPUT_CONTROL_H

#include <linux/input-event-codes.h>

#include "input/settings.h"

/* A control is what can be held: an EV_KEY code, or an EV_ABS axis pushed one way. */
#define CONTROL_MINUS(axis) (KEY_CNT + 2 * (axis))
#define CONTROL_PLUS(axis) (CONTROL_MINUS(axis) + 1)
#define CONTROL_COUNT CONTROL_MINUS(ABS_CNT)

/* Takes "leftctrl", "KEY_LEFTCTRL", "btn_south", "abs_y-" or a code such as "0x12c". */
bool control_from_name(const char *name, int *control, struct error *error);

struct player_button {
	int player; /* 0 for no button at all */
	int button;
};

/* The button that a control presses, on a device of the player `owner`, which may be 0. */
struct player_button control_map(const struct input_settings *settings, int control, int owner);

/* The button of that player which the user has bound to the control, or -1. */
int control_find_binding(const struct input_player_settings *player, int control);

#endif
