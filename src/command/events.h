#ifndef COMMAND_EVENTS_H
#define COMMAND_EVENTS_H

#include <jansson.h>

#include "command/display.h"

enum event {
	EVENT_FRAME,
	EVENT_TRANSITION_DONE,
	EVENT_ANIMATION_DONE,
	EVENT_STAGE_RELOADED,
	EVENT_RELOAD_FAILED,
	EVENT_PLAYLIST_ITEM,
	EVENT_PLAYLIST_DONE,
	EVENT_OUTPUT_CHANGED,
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

/* What a screen's listener hears. */
void events_frame(struct display *display, uint64_t frame, int64_t time);
void events_transition_done(struct display *display, const char *stage);
/* The `done` of an animation, whose `data` is the server. */
void events_animation_done(const struct animation *animation, void *server);

/* `stage` and `image` may be NULL. */
void events_playlist_item(struct display *display, size_t index, const char *stage, json_t *image);
void events_playlist_done(struct display *display);

#endif
