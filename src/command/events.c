#include "command/events.h"

#include <string.h>

#include "command/request.h"
#include "command/value.h"

const char *const event_names[] = {
	[EVENT_FRAME] = "frame",
	[EVENT_TRANSITION_DONE] = "transition_done",
	[EVENT_ANIMATION_DONE] = "animation_done",
	[EVENT_STAGE_RELOADED] = "stage_reloaded",
	[EVENT_RELOAD_FAILED] = "reload_failed",
	[EVENT_PLAYLIST_ITEM] = "playlist_item",
	[EVENT_PLAYLIST_DONE] = "playlist_done",
	[EVENT_OUTPUT_CHANGED] = "output_changed",
	[EVENT_KEY] = "key",
	[EVENT_BUTTON] = "button",
	[EVENT_AXIS] = "axis",
	[EVENT_POINTER] = "pointer",
	[EVENT_TOUCH] = "touch",
	[EVENT_TAP] = "tap",
	[EVENT_DEVICE_ADDED] = "device_added",
	[EVENT_DEVICE_CHANGED] = "device_changed",
	[EVENT_DEVICE_REMOVED] = "device_removed",
	[EVENT_IDLE] = "idle",
	[EVENT_WAKE] = "wake",
	NULL,
};

const char *const event_help[] = {
	[EVENT_FRAME] =
		"A frame is on screen. Has its `output`, its number, `frame`, and its `time` in ms",
	[EVENT_TRANSITION_DONE] = "A transition has run to its end. Has the `output` and `stage`",
	[EVENT_ANIMATION_DONE] =
		"An animation has run to its end. Has its `path`, `name` and `properties`",
	[EVENT_STAGE_RELOADED] = "A saved stage file has taken effect. Has the `stage` and `file`",
	[EVENT_RELOAD_FAILED] =
		"A saved stage file has a mistake. Has the `stage`, `file` and `message`",
	[EVENT_PLAYLIST_ITEM] =
		"A playlist's item begins. Has its `output`, `index`, and `stage` or `image`",
	[EVENT_PLAYLIST_DONE] =
		"A playlist that does not loop has run to its end. Has the `output`",
	[EVENT_OUTPUT_CHANGED] =
		"An output has another state or size. Has what `outputs` says of it",
	[EVENT_KEY] = "A key goes down or up. Has the `key`, its `code`, `pressed` and `device`",
	[EVENT_BUTTON] =
		"A player's button goes down or up. Has `button`, `player`, `pressed` and `device`",
	[EVENT_AXIS] = "A stick moves. Has the `axis`, `player`, `value` and `device`",
	[EVENT_POINTER] = ("The mouse moves, clicks or scrolls. Has the `action`, `x`, `y` and "
	                   "`output`, and any `button` or `scroll`"),
	[EVENT_TOUCH] =
		"A finger lands, moves or lifts. Has the `action`, `id`, `x`, `y` and `output`",
	[EVENT_TAP] = "A tap or a click. Has the node's `path`, the `stage`, `x`, `y` and `output`",
	[EVENT_DEVICE_ADDED] = "An input device has come. Has what `devices` says of it",
	[EVENT_DEVICE_CHANGED] =
		"An input device has another player. Has what `devices` says of it",
	[EVENT_DEVICE_REMOVED] = "An input device has gone. Has what `devices` said of it",
	[EVENT_IDLE] = "There has been no input for a while. Has the `ms` since the last",
	[EVENT_WAKE] = "There is input again. Has the `ms` since the last",
	NULL,
};

static bool is_subscribed(const struct session *session, enum event event)
{
	return session->subscriptions & 1U << event;
}

static bool has_subscribers(const struct server *server, enum event event)
{
	list_for_each(struct session, session, &server->sessions, link)
		if (is_subscribed(session, event))
			return true;
	return false;
}

void events_publish(struct server *server, enum event event, json_t *params)
{
	json_t *message = json_pack("{ss ss so}", "jsonrpc", "2.0", "method", event_names[event],
	                            "params", params);
	char *text = session_spell(message);
	size_t length = strlen(text);
	list_for_each(struct session, session, &server->sessions, link)
		if (is_subscribed(session, event))
			ipc_send(session->connection, text, length);
	free(text);
	json_decref(message);
}

static void publish_from(struct display *display, enum event event, json_t *params)
{
	json_object_set_new(params, "output", text_to_json(display->name));
	events_publish(display->server, event, params);
}

void events_frame(struct display *display, uint64_t frame, int64_t time)
{
	if (has_subscribers(display->server, EVENT_FRAME))
		publish_from(display, EVENT_FRAME,
		             json_pack("{sI so}", "frame", (json_int_t)frame, "time",
		                       number_to_json((double)time / NS_PER_MS)));
}

void events_transition_done(struct display *display, const char *stage)
{
	if (has_subscribers(display->server, EVENT_TRANSITION_DONE))
		publish_from(display, EVENT_TRANSITION_DONE, json_pack("{ss?}", "stage", stage));
}

void events_animation_done(const struct animation *animation, void *server)
{
	if (!has_subscribers(server, EVENT_ANIMATION_DONE))
		return;
	json_t *properties = json_array();
	for (size_t i = 0; i < animation->count; i++) {
		const struct strand *strand = &animation->strands[i];
		if (strand->track)
			json_array_append_new(properties,
			                      json_string(strand->tween.property->name));
	}
	char *path = object_path(animation->object);
	events_publish(server, EVENT_ANIMATION_DONE,
	               json_pack("{so ss? so}", "path", text_to_json(path), "name", animation->name,
	                         "properties", properties));
	free(path);
}

void events_playlist_item(struct display *display, size_t index, const char *stage, json_t *image)
{
	publish_from(display, EVENT_PLAYLIST_ITEM,
	             json_pack("{sI ss* sO*}", "index", (json_int_t)index, "stage", stage, "image",
	                       image));
}

void events_playlist_done(struct display *display)
{
	publish_from(display, EVENT_PLAYLIST_DONE, json_object());
}

struct subscribe_params {
	json_t *events;
};

static const struct property subscribe_params[] = {
	{ FIELD(struct subscribe_params, events), .type = PROPERTY_LIST, .flags = PROPERTY_REQUIRED,
	  .choices = event_names, .help = "Names of events to add; an empty list stops them all" },
	{ 0 },
};

static bool run_subscribe(struct request *request, const void *data, json_t *json)
{
	static const struct property event = { .name = "events", CHOICE(event_names) };
	const struct subscribe_params *params = data;
	unsigned subscriptions =
		json_array_size(params->events) ? request->session->subscriptions : 0;
	size_t index;
	json_t *name;
	json_array_foreach(params->events, index, name) {
		union value value;
		if (!value_from_json(&event, name, &value, &request->error))
			return false;
		subscriptions |= 1U << value.integer;
	}
	request->session->subscriptions = subscriptions;
	return true;
}

const struct method subscribe_method = {
	.name = "subscribe",
	.help = "Receive events on this connection",
	.params = { subscribe_params },
	.params_size = sizeof(struct subscribe_params),
	.positional = { "events" },
	.run = run_subscribe,
};
