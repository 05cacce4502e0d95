#ifndef INPUT_QUEUE_H
#define INPUT_QUEUE_H

#include "base/array.h"
#include "input/control.h"
#include "input/identity.h"

/*
 * Where all sources meet. Their changes queue events, and only input_queue_flush calls the
 * listener, so that it never runs while a device is half read.
 */
struct input_queue {
	struct input_settings settings;
	input_listener *listener;
	void *data;
	ARRAY(struct input_report) events;
	bool flushing;
	/* How many sources hold each. */
	unsigned key_holds[KEY_CNT];
	unsigned button_holds[INPUT_PLAYERS][INPUT_BUTTON_COUNT];
};

struct held_control {
	int control;
	struct player_button target;
};

struct finger {
	int id;
	double x, y;
};

/* What one device holds now. Start with only `queue`, and `identity` unless it injects. */
struct source {
	struct input_queue *queue;
	struct identity *identity;
	int player;
	bool releasing;
	ARRAY(struct held_control) held;
	ARRAY(struct finger) fingers;
	double axes[INPUT_AXIS_COUNT];
};

/* Drops what is queued. */
void input_queue_finish(struct input_queue *queue);
void input_queue_flush(struct input_queue *queue);

/* Releases, centres and cancels everything, and frees its memory. The source stays usable. */
void source_release_all(struct source *source);
/* Does for one source what input_each_held does for all. */
void source_each_held(const struct source *source, input_listener *visit, void *data);

/* For an event that changes no state: of a device, or a pointer's other than a button. */
void source_emit(struct source *source, struct input_report event);
/* `code` is any EV_KEY code: a key, or the button of a pad or mouse. */
void source_set_key(struct source *source, int code, bool pressed);
void source_set_button(struct source *source, int button, bool pressed);
/* `code` is any EV_ABS code, and `value` is from -1 to 1. */
void source_set_axis(struct source *source, int code, double value);
/* The position counts only for down and move. */
void source_touch(struct source *source, enum input_event_type type, struct finger finger);

/* Does for input_inject all but the flush. `sources` has one for no player, then one for each. */
bool source_inject(struct source sources[static 1 + INPUT_PLAYERS],
                   const struct input_report *event, struct error *error);

#endif
