#ifndef COMMAND_CONTROLS_H
#define COMMAND_CONTROLS_H

#include "command/idle.h"
#include "command/pointers.h"
#include "input/input.h"

/* Turns what the input devices do into events, taps, bindings, and idle and wake. */
struct controls {
	struct server *server;
	struct input *input;
	const char *touch_output; /* borrowed from the settings; NULL for the main one */
	struct actions actions;
	struct idle idle;
	struct pointers pointers;
	bool is_acquired;
};

/* For a server that has its displays. Keep the result in its `controls`. */
struct controls *controls_create(struct server *server, const struct controls_settings *settings,
                                 const struct input_settings *input_settings, struct error *error);
/* Once the server has no clients left. */
void controls_destroy(struct controls *controls);

/* Takes the input devices once server_has_display, and lets go for a loan or another master. */
void controls_display_changed(struct server *server);

#endif
