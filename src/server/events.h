#ifndef SERVER_EVENTS_H
#define SERVER_EVENTS_H

#include <jansson.h>

#include "server/server.h"

enum event {
	EVENT_FRAME,
	EVENT_TRANSITION_DONE,
	EVENT_ANIMATION_DONE,
	EVENT_STAGE_RELOADED,
	EVENT_RELOAD_FAILED,
	EVENT_PLAYLIST_ITEM,
	EVENT_PLAYLIST_DONE,
	EVENT_PUSH_STARTED,
	EVENT_PUSH_DONE,
	EVENT_PUSH_EXPIRED,
	EVENT_PUSH_DROPPED,
	EVENT_SCHEDULE_SWITCHED,
	EVENT_OUTPUT_CHANGED,
	EVENT_PICTURE_DEGRADED,
	EVENT_VIDEO_DONE,
	EVENT_BUFFER_FREE,
	EVENT_KEY,
	EVENT_BUTTON,
	EVENT_AXIS,
	EVENT_POINTER,
	EVENT_TOUCH,
	EVENT_TAP,
	EVENT_DEVICE_ADDED,
	EVENT_DEVICE_CHANGED,
	EVENT_DEVICE_REMOVED,
	EVENT_IDLE,
	EVENT_WAKE,
};

/* By event. Both end with NULL. */
extern const char *const event_names[], *const event_help[];

/* Tells the clients that have subscribed. Takes over `params`. */
void events_publish(struct server *server, enum event event, json_t *params);

/* The same, and adds the `output`. */
void events_publish_from(struct server *server, const struct screen *screen, enum event event,
                         json_t *params);
/* Whether any client has subscribed. */
bool events_are_wanted(const struct server *server, enum event event);

#endif
