#include "server/events.h"

#include <string.h>

#include "server/message.h"
#include "server/session.h"
#include "server/value.h"

const char *const event_names[] = {
	[EVENT_FRAME] = "frame",
	[EVENT_TRANSITION_DONE] = "transition_done",
	[EVENT_ANIMATION_DONE] = "animation_done",
	[EVENT_STAGE_RELOADED] = "stage_reloaded",
	[EVENT_RELOAD_FAILED] = "reload_failed",
	[EVENT_PLAYLIST_ITEM] = "playlist_item",
	[EVENT_PLAYLIST_DONE] = "playlist_done",
	[EVENT_PUSH_STARTED] = "push_started",
	[EVENT_PUSH_DONE] = "push_done",
	[EVENT_PUSH_EXPIRED] = "push_expired",
	[EVENT_PUSH_DROPPED] = "push_dropped",
	[EVENT_SCHEDULE_SWITCHED] = "schedule_switched",
	[EVENT_OUTPUT_CHANGED] = "output_changed",
	[EVENT_PICTURE_DEGRADED] = "picture_degraded",
	[EVENT_VIDEO_DONE] = "video_done",
	[EVENT_BUFFER_FREE] = "buffer_free",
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
	[EVENT_RELOAD_FAILED] = "A saved file has a mistake. Has the `stage`, `file` and `message`",
	[EVENT_PLAYLIST_ITEM] =
		"A playlist's item begins. Has its `output`, `index`, and `stage` or `image`",
	[EVENT_PLAYLIST_DONE] =
		"A playlist that does not loop has run to its end. Has the `output`",
	[EVENT_PUSH_STARTED] =
		"A queued push begins. Has its `output`, `id`, and `stage`, `image` or `text`",
	[EVENT_PUSH_DONE] = "A queued push has ended. Has what `push_started` has",
	[EVENT_PUSH_EXPIRED] = "A queued push has waited too long. Has what `push_started` has",
	[EVENT_PUSH_DROPPED] = ("A queued push was cleared away, or can no longer be shown. Has "
	                        "what `push_started` has, and any `error`"),
	[EVENT_SCHEDULE_SWITCHED] = "Another rule holds, or none. Has what `schedule` answers",
	[EVENT_OUTPUT_CHANGED] =
		"An output has another state or size. Has what `outputs` says of it",
	[EVENT_PICTURE_DEGRADED] =
		("Memory is too short to draw something in full. Has the `output`, "
	         "whether it is `left_out`, and any `image`"),
	[EVENT_VIDEO_DONE] = ("A video has run to its end, or failed. Has its `file`, its `path` "
	                      "or `output`, and any `error`"),
	[EVENT_BUFFER_FREE] = ("A presented `buffer` may be drawn into again. Only its own "
	                       "connection gets this, and need not subscribe"),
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

bool events_are_wanted(const struct server *server, enum event event)
{
	list_for_each(struct session, session, &server->sessions, link)
		if (is_subscribed(session, event))
			return true;
	return false;
}

void events_publish(struct server *server, enum event event, json_t *params)
{
	char *text = message_format_event(event_names[event], params);
	size_t length = strlen(text);
	list_for_each(struct session, session, &server->sessions, link)
		if (is_subscribed(session, event))
			ipc_send(session->connection, text, length);
	free(text);
}

void events_publish_from(struct server *server, const struct screen *screen, enum event event,
                         json_t *params)
{
	json_object_set_new(params, "output", text_to_json(screen_name(screen)));
	events_publish(server, event, params);
}
