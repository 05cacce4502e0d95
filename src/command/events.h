#ifndef COMMAND_EVENTS_H
#define COMMAND_EVENTS_H

#include "command/server.h"

enum event {
	EVENT_FRAME,
	EVENT_TRANSITION_DONE,
	EVENT_ANIMATION_DONE,
};

/* By event. Both end with NULL. */
extern const char *const event_names[], *const event_help[];

/* Passes what happens on the screen on to the clients that have subscribed. */
void events_listen(struct server *server);
/* The `done` of an animation, whose `data` is the server. */
void events_animation_done(const struct animation *animation, void *server);

#endif
