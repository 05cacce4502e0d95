#include "input/names.h"

#include <ctype.h>
#include <libevdev/libevdev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/choice.h"
#include "base/suggest.h"

#define NAME_SIZE 40
#define PREFIX_LENGTH 4 /* of "key_", "btn_" and "abs_" */

const char *const input_button_names[] = {
	"up", "down",  "left", "right", "a",    "b",     "x",       "y",    "l",    "r",  "l2",
	"r2", "start", "coin", "menu",  "back", "pause", "service", "test", "tilt", NULL,
};
const char *const input_axis_names[] = {
	"x", "y", "z", "rx", "ry", "rz", "throttle", "rudder", "wheel", "gas", "brake", NULL,
};
const char *const input_pointer_button_names[] = {
	"left", "right", "middle", "side", "extra", NULL
};
const char *const input_device_kind_names[] = {
	"keyboard", "pointer", "touch", "pad", "gpio", "system", "ignored", "other", NULL,
};

_Static_assert(LENGTH(input_button_names) == INPUT_BUTTON_COUNT + 1, "a name for each");
_Static_assert(LENGTH(input_axis_names) == INPUT_AXIS_COUNT + 1, "a name for each");
_Static_assert(ABS_BRAKE + 1 == INPUT_AXIS_COUNT, "axes are evdev's");
_Static_assert(BTN_EXTRA + 1 == BTN_LEFT + INPUT_POINTER_BUTTON_COUNT, "buttons are evdev's");

/* The kernel's name in lower case, such as "key_a" or "abs_x-". Empty if it has none. */
static const char *control_name(int control)
{
	static char names[CONTROL_COUNT][NAME_SIZE];
	char *name = names[control];
	if (*name)
		return name;
	bool is_axis = control >= KEY_CNT;
	const char *upper = is_axis ? libevdev_event_code_get_name(EV_ABS, (control - KEY_CNT) / 2)
	                            : libevdev_event_code_get_name(EV_KEY, control);
	if (!upper || control == KEY_RESERVED || control == KEY_MAX)
		return name;
	const char *sign = (control - KEY_CNT) % 2 ? "+" : "-";
	snprintf(name, NAME_SIZE, "%s%s", upper, is_axis ? sign : "");
	for (char *letter = name; *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return name;
}

static bool has_prefix(const char *name, const char *prefix)
{
	return strncasecmp(name, prefix, PREFIX_LENGTH) == 0;
}

const char *input_key_name(int key)
{
	if (key < 0 || key >= KEY_CNT)
		return NULL;
	const char *name = control_name(key);
	return has_prefix(name, "key_") ? name + PREFIX_LENGTH : NULL;
}

/* libevdev also knows the aliases, such as BTN_A for BTN_SOUTH. Returns -1 for an unknown name. */
static int find_code(const char *prefix, const char *name)
{
	char upper[NAME_SIZE];
	if (snprintf(upper, sizeof(upper), "%s%s", prefix, name) >= NAME_SIZE)
		return -1;
	for (char *letter = upper; *letter; letter++)
		*letter = (char)toupper((unsigned char)*letter);
	return libevdev_event_code_from_name(EV_KEY, upper);
}

bool input_key_from_name(const char *name, int *key, struct error *error)
{
	const char *bare = has_prefix(name, "key_") ? name + PREFIX_LENGTH : name;
	int code = find_code("key_", bare);
	if (input_key_name(code)) {
		*key = code;
		return true;
	}
	struct suggestion suggestion = { .typed = bare };
	for (code = 0; code < KEY_CNT; code++)
		if (input_key_name(code))
			suggestion_offer(&suggestion, input_key_name(code));
	error_format(error, "unknown key \"%s\"", name);
	if (!suggestion_append(&suggestion, error))
		error_format(error,
		             "unknown key \"%s\"; keys have the kernel's names, such as \"a\", "
		             "\"enter\", \"esc\", \"leftctrl\" and \"kp8\"",
		             name);
	return false;
}

static bool control_from_code(const char *text, int *control, struct error *error)
{
	char *end;
	long code = strtol(text, &end, 16);
	if (*end || code <= KEY_RESERVED || code >= KEY_MAX)
		return error_set(error, "\"%s\" is not a code from 0x1 to %#x", text, KEY_MAX - 1);
	*control = (int)code;
	return true;
}

bool control_from_name(const char *name, int *control, struct error *error)
{
	if (strncasecmp(name, "0x", 2) == 0)
		return control_from_code(name, control, error);
	if (!has_prefix(name, "btn_") && !has_prefix(name, "abs_"))
		return input_key_from_name(name, control, error);

	int found = find_code("", name);
	struct suggestion suggestion = { .typed = name };
	for (int each = 0; found < 0 && each < CONTROL_COUNT; each++) {
		if (strcasecmp(control_name(each), name) == 0)
			found = each;
		else if (*control_name(each))
			suggestion_offer(&suggestion, control_name(each));
	}
	if (found >= 0) {
		*control = found;
		return true;
	}
	if (has_prefix(name, "abs_") && !strpbrk(name, "+-"))
		return error_set(error, "\"%s\" needs a direction, as in \"abs_x-\" or \"abs_x+\"",
		                 name);
	error_format(error, "unknown pad control \"%s\"", name);
	suggestion_append(&suggestion, error);
	return false;
}

static bool index_from_name(const char *const *names, const char *what, const char *name,
                            int *index, struct error *error)
{
	int found = choice_find(names, name);
	if (found >= 0) {
		*index = found;
		return true;
	}
	error_format(error, "unknown %s \"%s\"", what, name);
	if (suggest_among(names, name, error))
		return false;
	for (int i = 0; names[i]; i++)
		error_format(error, "%s%s%s", error->message, i ? ", " : "; there are ", names[i]);
	return false;
}

bool input_button_from_name(const char *name, int *button, struct error *error)
{
	return index_from_name(input_button_names, "button", name, button, error);
}

bool input_axis_from_name(const char *name, int *axis, struct error *error)
{
	return index_from_name(input_axis_names, "axis", name, axis, error);
}
