#ifndef CONTROLS_CONTROLS_H
#define CONTROLS_CONTROLS_H

#include "controls/idle.h"
#include "controls/pointers.h"
#include "controls/scheduler.h"
#include "input/input.h"

/*
 * Turns what the input devices do into events, taps, bindings, and idle and wake. It also has
 * the time of day, which sets off requests too.
 */
struct controls {
	struct server *server;
	struct input *input;
	const char *touch_output; /* borrowed from the settings; NULL for the main one */
	struct actions actions;
	struct idle idle;
	struct pointers pointers;
	struct local_time time;
	struct scheduler scheduler;
	bool is_acquired;
};

/* Needs no screens yet. */
struct controls *controls_create(struct server *server, const struct input_settings *settings);
/* Takes the devices of `data`, the controls, early. Presses count from controls_start. */
void controls_grab(void *data);
/* Takes the devices once there is a real screen, and lets go for a loan or another DRM master. */
void controls_start(struct controls *controls, const struct controls_settings *settings);
/* Once the server has no clients left. */
void controls_destroy(struct controls *controls);

/* An entry of the list that `devices` gives. */
json_t *device_to_json(const struct input_device *device);

#endif
