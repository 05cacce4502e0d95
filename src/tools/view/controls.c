#include "tools/view/controls.h"

#include <poll.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "client/client.h"
#include "tools/connection.h"
#include "tools/view/keys.h"
#include "tools/view/pads.h"

#define LAST_FLUSH (2 * NS_PER_SECOND)

struct controls {
	const char *output;
	const struct window *window;
	struct connection connection; /* not the feed's, so input never waits for a picture */
	struct pads pads;
	bool is_online;
	json_t *releases; /* for each control that is held, the `inject` that lets go of it */
};

/* Takes `params`, and never blocks. The feed reports a missing daemon. */
static void inject(struct controls *controls, json_t *params)
{
	struct scanstage *client = controls->connection.client;
	if (controls->is_online &&
	    client_send(client, "inject", params, NULL, NULL) == SCANSTAGE_UNREACHABLE &&
	    connection_open(&controls->connection))
		client_send(client, "inject", params, NULL, NULL);
	json_decref(params);
}

bool controls_flush(struct controls *controls, int64_t deadline)
{
	while (scanstage_poll_events(controls->connection.client) & POLLOUT)
		if (!connection_dispatch(&controls->connection, deadline))
			return false;
	return true;
}

/*
 * Takes both: `control` names it, and `state` has the rest of the parameters. `key` and `rest` are
 * the parameter and the value that let go of it.
 */
static void operate(struct controls *controls, json_t *control, json_t *state, const char *key,
                    json_t *rest)
{
	char *name = json_dumps(control, JSON_COMPACT);
	bool is_at_rest = json_equal(json_object_get(state, key), rest);
	bool is_change =
		controls->is_online && (!is_at_rest || json_object_get(controls->releases, name));
	json_object_update(state, control);
	json_object_set_new(control, key, rest);
	if (is_change) {
		inject(controls, json_incref(state));
		if (is_at_rest)
			json_object_del(controls->releases, name);
		else
			json_object_set(controls->releases, name, control);
	}
	json_decref(state);
	json_decref(control);
	free(name);
}

static void press(struct controls *controls, json_t *control, bool pressed)
{
	operate(controls, control, json_pack("{sb}", "pressed", pressed), "pressed", json_false());
}

static void release_all(struct controls *controls)
{
	if (!controls->is_online)
		return;
	const char *name;
	json_t *release;
	json_object_foreach(controls->releases, name, release)
		inject(controls, json_incref(release));
	json_object_clear(controls->releases);
}

static void on_pad_button(void *data, int player, const char *button, bool pressed)
{
	press(data, json_pack("{ss si}", "button", button, "player", player), pressed);
}

static void on_pad_axis(void *data, int player, const char *axis, double value)
{
	operate(data, json_pack("{ss si}", "axis", axis, "player", player),
	        json_pack("{sf}", "value", value), "value", json_real(0));
}

static void on_key(struct controls *controls, const SDL_KeyboardEvent *event)
{
	const char *name = key_name(event->keysym.scancode);
	if (name && !event->repeat)
		press(controls, json_pack("{ss}", "key", name), event->state == SDL_PRESSED);
}

/* NULL before the first picture. */
static json_t *pointer_at(const struct controls *controls, int x, int y)
{
	struct point point;
	if (!window_to_screen(controls->window, x, y, &point))
		return NULL;
	return json_pack("{s[ff] ss ss*}", "pointer", point.x, point.y, "space", "screen", "output",
	                 controls->output);
}

static void on_motion(struct controls *controls, const SDL_MouseMotionEvent *event)
{
	json_t *params = pointer_at(controls, event->x, event->y);
	if (params)
		inject(controls, params);
}

static void on_click(struct controls *controls, const SDL_MouseButtonEvent *event)
{
	static const char *const names[] = {
		[SDL_BUTTON_LEFT] = "left",   [SDL_BUTTON_MIDDLE] = "middle",
		[SDL_BUTTON_RIGHT] = "right", [SDL_BUTTON_X1] = "side",
		[SDL_BUTTON_X2] = "extra",
	};
	const char *name = event->button < LENGTH(names) ? names[event->button] : NULL;
	json_t *state = name ? pointer_at(controls, event->x, event->y) : NULL;
	if (!state)
		return;
	json_object_set_new(state, "pressed", json_boolean(event->state == SDL_PRESSED));
	operate(controls, json_pack("{ss}", "click", name), state, "pressed", json_false());
}

void controls_handle(struct controls *controls, const SDL_Event *event)
{
	switch (event->type) {
	case SDL_KEYDOWN:
	case SDL_KEYUP:
		on_key(controls, &event->key);
		break;
	case SDL_MOUSEMOTION:
		on_motion(controls, &event->motion);
		break;
	case SDL_MOUSEBUTTONDOWN:
	case SDL_MOUSEBUTTONUP:
		on_click(controls, &event->button);
		break;
	case SDL_MOUSEWHEEL:
		inject(controls, json_pack("{s[ff]}", "scroll", (double)event->wheel.preciseX,
		                           (double)-event->wheel.preciseY));
		break;
	case SDL_WINDOWEVENT:
		if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST)
			release_all(controls);
		break;
	default:
		pads_handle(&controls->pads, event);
	}
}

void controls_set_online(struct controls *controls, bool is_online)
{
	bool is_back = is_online && !controls->is_online;
	controls->is_online = is_online;
	if (is_back)
		release_all(controls);
}

struct controls *controls_create(const char *socket_path, const char *output,
                                 const struct window *window)
{
	struct controls *controls = xcalloc(1, sizeof(*controls));
	controls->output = output;
	controls->window = window;
	connection_init(&controls->connection, socket_path);
	controls->releases = json_object();
	pads_init(&controls->pads, (struct pad_listener){ on_pad_button, on_pad_axis, controls });
	return controls;
}

void controls_destroy(struct controls *controls)
{
	if (!controls)
		return;
	pads_finish(&controls->pads);
	release_all(controls);
	controls_flush(controls, monotonic_now() + LAST_FLUSH);
	connection_finish(&controls->connection);
	json_decref(controls->releases);
	free(controls);
}
