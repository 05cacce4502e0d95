#ifndef INPUT_CONTROL_H
#define INPUT_CONTROL_H

#include "input/settings.h"

struct player_button {
	int player; /* 0 for no button at all */
	int button;
};

/* The button that a control presses, on a device of the player `owner`, which may be 0. */
struct player_button control_map(const struct input_settings *settings, int control, int owner);

/* The button of that player which the user has bound to the control, or -1. */
int control_find_binding(const struct input_player_settings *player, int control);

#endif
