#include "controls/controls.h"

#include <stdio.h>
#include <strings.h>

#include "base/log.h"
#include "server/events.h"
#include "server/value.h"
#include "shell/shell.h"

/* A stick that drifts must not keep the machine awake. */
#define MIN_AXIS_ACTIVITY 0.5

json_t *device_to_json(const struct input_device *device)
{
	return json_pack("{so ss so so so}", "name", text_to_json(device->name), "kind",
	                 input_device_kind_names[device->kind], "node", text_to_json(device->node),
	                 "path", text_to_json(device->path), "player",
	                 device->player ? json_integer(device->player) : json_null());
}

static void publish(struct controls *controls, enum event type, const struct input_report *event,
                    json_t *params)
{
	json_object_set_new(params, "device",
	                    event->device ? text_to_json(event->device->name) : json_null());
	events_publish(controls->server, type, params);
}

/* A press that wakes counts like any other: it may be a coin. */
static void handle_key(struct controls *controls, const struct input_report *event)
{
	if (!event->forced)
		idle_note_input(&controls->idle);
	publish(controls, EVENT_KEY, event,
	        json_pack("{ss si sb}", "key", event->name, "code", event->code, "pressed",
	                  event->pressed));
	if (event->pressed) {
		char trigger[64];
		snprintf(trigger, sizeof(trigger), "key.%s", event->name);
		actions_trigger(&controls->actions, trigger, 0);
	}
}

static void handle_button(struct controls *controls, const struct input_report *event)
{
	if (!event->forced)
		idle_note_input(&controls->idle);
	publish(controls, EVENT_BUTTON, event,
	        json_pack("{ss si sb}", "button", event->name, "player", event->player, "pressed",
	                  event->pressed));
	if (event->pressed)
		actions_trigger(&controls->actions, event->name, event->player);
}

static void handle_axis(struct controls *controls, const struct input_report *event)
{
	if (fabs(event->value) >= MIN_AXIS_ACTIVITY)
		idle_note_input(&controls->idle);
	publish(controls, EVENT_AXIS, event,
	        json_pack("{ss si so}", "axis", event->name, "player", event->player, "value",
	                  number_to_json(event->value)));
}

static struct screen *screen_under(const struct controls *controls,
                                   const struct input_device *device, struct error *error)
{
	const struct server *server = controls->server;
	if (device && device->output)
		return screen_find(server->screens, device->output, error);
	/* Looked up each time, since a connector's card may come after the daemon has started. */
	struct screen *named = screen_find(server->screens, controls->touch_output, error);
	return named ? named : screen_find(server->screens, NULL, NULL);
}

static void handle_position(struct controls *controls, const struct input_report *event)
{
	struct error error;
	struct screen *screen = screen_under(controls, event->device, &error);
	if (!screen)
		return; /* it lies on a monitor that is not ours */
	struct screen_stats stats = screen_stats(screen);
	struct spot spot = { screen,
		             { event->x * stats.width, event->y * stats.height },
		             SPACE_SCREEN };
	if (event->type == INPUT_EVENT_POINTER_POSITION)
		pointers_move_to(&controls->pointers, spot);
	else if (event->type == INPUT_EVENT_TOUCH_DOWN)
		pointers_touch_down(&controls->pointers, event->code, spot);
	else
		pointers_touch_move(&controls->pointers, event->code, spot);
}

static void handle_added(struct controls *controls, const struct input_device *device)
{
	struct error error;
	if (device->output && !screen_under(controls, device, &error))
		log_info("%s is left unused unless its WL_OUTPUT comes: %s", device->name,
		         error.message);
	events_publish(controls->server, EVENT_DEVICE_ADDED, device_to_json(device));
}

static void handle_input(const struct input_report *event, void *data)
{
	struct controls *controls = data;
	struct pointers *pointers = &controls->pointers;
	switch (event->type) {
	case INPUT_EVENT_KEY:
		handle_key(controls, event);
		break;
	case INPUT_EVENT_BUTTON:
		handle_button(controls, event);
		break;
	case INPUT_EVENT_AXIS:
		handle_axis(controls, event);
		break;
	case INPUT_EVENT_POINTER_MOTION:
		pointers_move_by(pointers, (struct vec2){ event->x, event->y });
		break;
	case INPUT_EVENT_POINTER_BUTTON:
		if (event->pressed)
			pointers_press(pointers, event->code);
		else
			pointers_release(pointers, event->code, event->forced);
		break;
	case INPUT_EVENT_POINTER_SCROLL:
		pointers_scroll(pointers, (struct vec2){ event->x, event->y });
		break;
	case INPUT_EVENT_POINTER_POSITION:
	case INPUT_EVENT_TOUCH_DOWN:
	case INPUT_EVENT_TOUCH_MOVE:
		handle_position(controls, event);
		break;
	case INPUT_EVENT_TOUCH_UP:
	case INPUT_EVENT_TOUCH_CANCEL:
		pointers_touch_up(pointers, event->code,
		                  event->forced || event->type == INPUT_EVENT_TOUCH_CANCEL);
		break;
	case INPUT_EVENT_DEVICE_ADDED:
		handle_added(controls, event->device);
		break;
	case INPUT_EVENT_DEVICE_CHANGED:
		events_publish(controls->server, EVENT_DEVICE_CHANGED,
		               device_to_json(event->device));
		break;
	case INPUT_EVENT_DEVICE_REMOVED:
		events_publish(controls->server, EVENT_DEVICE_REMOVED,
		               device_to_json(event->device));
		break;
	}
}

static bool has_real_screen(const struct server *server)
{
	screen_for_each(screen, server->screens) {
		struct screen_stats stats = screen_stats(screen);
		if (stats.state != SCREEN_BUSY && stats.state != SCREEN_WAITING &&
		    strcasecmp(stats.output, "headless") != 0)
			return true;
	}
	return false;
}

/* Whoever has the main screen has the controls, though a marquee may go on. */
static void follow_screens(void *data)
{
	struct controls *controls = data;
	const struct server *server = controls->server;
	bool is_anothers = loan_is_on(&server->shells->loan) ||
	                   screen_stats(screen_next(server->screens, NULL)).state == SCREEN_BUSY;
	idle_set_paused(&controls->idle, is_anothers);
	/* A television that is switched off may look unplugged, and a coin must still count. */
	controls->is_acquired = !is_anothers && (controls->is_acquired || has_real_screen(server));
	if (controls->is_acquired)
		input_acquire(controls->input);
	else if (loan_is_on(&server->shells->loan))
		input_lend(controls->input);
	else
		input_release(controls->input);
}

struct controls *controls_create(struct server *server, const struct input_settings *settings)
{
	struct controls *controls = xcalloc(1, sizeof(*controls));
	controls->server = server;
	actions_init(&controls->actions, server);
	pointers_init(&controls->pointers, &controls->actions, &controls->idle);
	controls->input = input_create(server->loop, settings, handle_input, controls);
	return controls;
}

void controls_grab(void *data)
{
	struct controls *controls = data;
	controls->is_acquired = true;
	input_grab(controls->input);
}

void controls_start(struct controls *controls, const struct controls_settings *settings)
{
	struct server *server = controls->server;
	struct error error;
	controls->touch_output = settings->touch_output;
	if (!screen_find(server->screens, settings->touch_output, &error))
		log_error("touch-output: %s; using the main one unless it comes", error.message);
	idle_init(&controls->idle, &controls->actions, &settings->idle);
	server->shells->changed = follow_screens;
	server->shells->data = controls;
	follow_screens(controls);
	local_time_init(&controls->time, server, settings->start_time);
	scheduler_init(&controls->scheduler, &controls->time, settings->schedule);
}

void controls_destroy(struct controls *controls)
{
	if (!controls)
		return;
	input_destroy(controls->input);
	scheduler_finish(&controls->scheduler);
	local_time_finish(&controls->time);
	pointers_finish(&controls->pointers);
	idle_finish(&controls->idle);
	actions_finish(&controls->actions);
	free(controls);
}
