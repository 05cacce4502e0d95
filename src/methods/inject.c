/* The methods that act as an input device, list the real ones, and tell what they hold. */
#include <string.h>

#include "controls/controls.h"
#include "server/method.h"
#include "server/value.h"

struct inject_params {
	char *key, *button, *axis;
	int player, id;
	double value, touch[2], pointer[2], motion[2], scroll[2];
	int click; /* a pointer's button, or -1 */
	bool pressed;
	enum space space;
};

#define POINT(member) \
	FIELD(struct inject_params, member), COORDINATES(2), .flags = PROPERTY_OPTIONAL

static const struct property inject_params[] = {
	{ FIELD(struct inject_params, button), .type = PROPERTY_STRING,
	  .help = "A player's button, such as up, a, start or coin" },
	{ FIELD(struct inject_params, key), .type = PROPERTY_STRING,
	  .help = "A key, such as enter or leftctrl; a mapped one presses its button too" },
	{ FIELD(struct inject_params, axis), .type = PROPERTY_STRING,
	  .help = "A stick's axis, such as x or y" },
	{ POINT(touch), .help = "Where a finger is" },
	{ POINT(pointer), .help = "Where to put the mouse pointer" },
	{ POINT(motion), .help = "How far to move the mouse pointer, in pixels of the screen" },
	{ POINT(scroll), .help = "How far to turn the mouse's wheels, rightwards and downwards" },
	{ FIELD(struct inject_params, click), CHOICE(input_pointer_button_names),
	  .flags = PROPERTY_OPTIONAL, .help = "A mouse button, alone or with pointer" },
	{ FIELD(struct inject_params, pressed), .type = PROPERTY_BOOLEAN,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Only press, or only release; by default it does one and then the other" },
	{ FIELD(struct inject_params, player), INTEGER(1, INPUT_PLAYERS), .initial = { 1 },
	  .help = "Whose button or axis it is" },
	{ FIELD(struct inject_params, value), NUMBER(-1, 1), .help = "Where the axis is" },
	{ FIELD(struct inject_params, id), INTEGER(0, INPUT_INJECTED_TOUCHES - 1),
	  .help = "Which finger it is" },
	{ FIELD(struct inject_params, space), CHOICE(space_names),
	  .help = "What a position is on: the canvas, or the screen as a screenshot has it" },
	{ 0 },
};

/* Which halves of a press to make. */
struct stroke {
	bool down, up;
};

static bool press(struct input *input, struct input_report event, struct stroke stroke,
                  struct error *error)
{
	event.pressed = true;
	if (stroke.down && !input_inject(input, &event, error))
		return false;
	event.pressed = false;
	return !stroke.up || input_inject(input, &event, error);
}

static bool inject_key(struct call *call, const struct inject_params *params, struct stroke stroke)
{
	struct input_report event = { .type = INPUT_EVENT_KEY };
	return input_key_from_name(params->key, &event.code, call->error) &&
	       press(call->server->controls->input, event, stroke, call->error);
}

static bool inject_button(struct call *call, const struct inject_params *params,
                          struct stroke stroke)
{
	struct input_report event = { .type = INPUT_EVENT_BUTTON, .player = params->player };
	return input_button_from_name(params->button, &event.code, call->error) &&
	       press(call->server->controls->input, event, stroke, call->error);
}

static bool inject_axis(struct call *call, const struct inject_params *params, struct stroke stroke)
{
	struct input_report event = { .type = INPUT_EVENT_AXIS,
		                      .player = params->player,
		                      .value = params->value };
	return input_axis_from_name(params->axis, &event.code, call->error) &&
	       input_inject(call->server->controls->input, &event, call->error);
}

static struct vec2 vec2_of(const double numbers[2])
{
	return (struct vec2){ numbers[0], numbers[1] };
}

static bool inject_touch(struct call *call, const struct inject_params *params,
                         struct stroke stroke)
{
	struct pointers *pointers = &call->server->controls->pointers;
	struct spot spot = { call->transaction->screen, vec2_of(params->touch), params->space };
	if (stroke.down)
		pointers_touch_down(pointers, params->id, spot);
	else
		pointers_touch_move(pointers, params->id, spot);
	if (stroke.up)
		pointers_touch_up(pointers, params->id, false);
	return true;
}

static bool inject_mouse(struct call *call, const struct inject_params *params,
                         struct stroke stroke)
{
	struct pointers *pointers = &call->server->controls->pointers;
	if (!isnan(params->pointer[0]))
		pointers_move_to(pointers,
		                 (struct spot){ call->transaction->screen, vec2_of(params->pointer),
		                                params->space });
	if (!isnan(params->motion[0]))
		pointers_move_by(pointers, vec2_of(params->motion));
	if (!isnan(params->scroll[0]))
		pointers_scroll(pointers, vec2_of(params->scroll));
	if (params->click >= 0 && stroke.down)
		pointers_press(pointers, params->click);
	if (params->click >= 0 && stroke.up)
		pointers_release(pointers, params->click, false);
	return true;
}

/* The first whose parameter is there decides what is injected. */
static const struct subject {
	const char *name;
	bool (*inject)(struct call *call, const struct inject_params *params, struct stroke stroke);
	const char *options[5]; /* ends with NULL */
} subjects[] = {
	{ "button", inject_button, { "pressed", "player" } },
	{ "key", inject_key, { "pressed" } },
	{ "axis", inject_axis, { "value", "player" } },
	{ "touch", inject_touch, { "pressed", "id", "space", "output" } },
	{ "click", inject_mouse, { "pressed", "pointer", "space", "output" } },
	{ "pointer", inject_mouse, { "space", "output" } },
	{ "motion", inject_mouse, { NULL } },
	{ "scroll", inject_mouse, { NULL } },
};

static bool is_given(const json_t *json, const char *name)
{
	const json_t *value = json_object_get(json, name);
	return value && !json_is_null(value);
}

static bool check_options(const struct subject *subject, json_t *json, struct error *error)
{
	const char *name;
	json_t *value;
	json_object_foreach(json, name, value) {
		bool fits = json_is_null(value) || strcmp(name, subject->name) == 0;
		for (const char *const *option = subject->options; *option; option++)
			fits |= strcmp(name, *option) == 0;
		if (!fits)
			return error_set(error, "\"%s\" does not go with \"%s\"", name,
			                 subject->name);
	}
	return true;
}

static bool run_inject(struct call *call, const void *data, json_t *json)
{
	const struct inject_params *params = data;
	if (call->transaction->tries > 1)
		return true; /* the bindings that it set off have run */
	const struct subject *subject = subjects;
	while (!is_given(json, subject->name))
		if (++subject == subjects + LENGTH(subjects))
			return error_set(call->error,
			                 "give one of \"button\", \"key\", \"axis\", \"touch\", "
			                 "\"click\", \"pointer\", \"motion\" and \"scroll\"");

	bool is_whole = !is_given(json, "pressed");
	struct stroke stroke = { is_whole || params->pressed, is_whole || !params->pressed };
	if (!check_options(subject, json, call->error) || !subject->inject(call, params, stroke))
		return false;
	actions_await(&call->server->controls->actions, call->transaction);
	return true;
}

const struct method inject_method = {
	.name = "inject",
	.help = "Press a button or a key, move a stick or the mouse, or touch the screen",
	.params = { inject_params, output_params },
	.params_size = sizeof(struct inject_params),
	.positional = { "button" },
	.run = run_inject,
};

static void list_device(const struct input_device *device, const char *fault, void *list)
{
	json_array_append_new(list, device_to_json(device));
}

static bool run_devices(struct call *call, const void *params, json_t *json)
{
	json_t *devices = json_array();
	input_each_device(call->server->controls->input, list_device, devices);
	call->result = json_pack("{so}", "devices", devices);
	return true;
}

const struct method devices_method = {
	.name = "devices",
	.help = "List the input devices in use, each with its kind and player",
	.result = "The `devices`, each with its `name`, `kind`, `node`, `path` and `player`",
	.run = run_devices,
};

static void list_held(const struct input_report *event, void *result)
{
	if (event->type == INPUT_EVENT_KEY)
		json_array_append_new(json_object_get(result, "keys"), json_string(event->name));
	else if (event->type == INPUT_EVENT_BUTTON)
		json_array_append_new(
			json_object_get(result, "buttons"),
			json_pack("{ss si}", "button", event->name, "player", event->player));
	else
		json_array_append_new(json_object_get(result, "axes"),
		                      json_pack("{ss si so}", "axis", event->name, "player",
		                                event->player, "value",
		                                number_to_json(event->value)));
}

static bool run_held(struct call *call, const void *params, json_t *json)
{
	call->result = json_pack("{s[] s[] s[]}", "keys", "buttons", "axes");
	input_each_held(call->server->controls->input, list_held, call->result);
	return true;
}

const struct method held_method = {
	.name = "held",
	.help = "List the keys and buttons that are down, and the axes that are off centre",
	.result =
		"The names of the `keys`; the `buttons`, each with its `button` and `player`; and "
		"the `axes`, each with its `axis`, `player` and `value`. Each is listed once for "
		"every device that holds it",
	.run = run_held,
};
