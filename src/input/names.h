#ifndef INPUT_NAMES_H
#define INPUT_NAMES_H

#include <linux/input-event-codes.h>

#include "base/error.h"

#define INPUT_PLAYERS 4 /* numbered from 1 */

enum input_button {
	INPUT_BUTTON_UP,
	INPUT_BUTTON_DOWN,
	INPUT_BUTTON_LEFT,
	INPUT_BUTTON_RIGHT,
	INPUT_BUTTON_A,
	INPUT_BUTTON_B,
	INPUT_BUTTON_X,
	INPUT_BUTTON_Y,
	INPUT_BUTTON_L,
	INPUT_BUTTON_R,
	INPUT_BUTTON_L2,
	INPUT_BUTTON_R2,
	INPUT_BUTTON_START,
	INPUT_BUTTON_COIN,
	INPUT_BUTTON_MENU,
	INPUT_BUTTON_BACK,
	INPUT_BUTTON_PAUSE,
	INPUT_BUTTON_SERVICE,
	INPUT_BUTTON_TEST,
	INPUT_BUTTON_TILT,
	INPUT_BUTTON_COUNT,
};

/* An axis is an index into `input_axis_names`, which is also its evdev code. */
#define INPUT_AXIS_COUNT 11
/* A pointer's button is an index into `input_pointer_button_names`. The left one is 0. */
#define INPUT_POINTER_BUTTON_COUNT 5

/* Each ends with NULL. */
extern const char *const input_button_names[];
extern const char *const input_axis_names[];
extern const char *const input_pointer_button_names[];
extern const char *const input_device_kind_names[];

/* A key is an evdev code. Its name is "leftctrl" for KEY_LEFTCTRL, and NULL for what is no key. */
const char *input_key_name(int key);

/* These ignore letter case. An unknown name gets an error with a suggestion. */
bool input_key_from_name(const char *name, int *key, struct error *error);
bool input_button_from_name(const char *name, int *button, struct error *error);
bool input_axis_from_name(const char *name, int *axis, struct error *error);

/* A control is what can be held: an EV_KEY code, or an EV_ABS axis pushed one way. */
#define CONTROL_MINUS(axis) (KEY_CNT + 2 * (axis))
#define CONTROL_PLUS(axis) (CONTROL_MINUS(axis) + 1)
#define CONTROL_COUNT CONTROL_MINUS(ABS_CNT)

/* Takes "leftctrl", "KEY_LEFTCTRL", "btn_south", "abs_y-" or a code such as "0x12c". */
bool control_from_name(const char *name, int *control, struct error *error);

#endif
