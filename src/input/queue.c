#include "input/queue.h"

#include <math.h>

/* An axis is a direction from the first, until it is back within the second: it cannot chatter. */
#define PRESS_TRAVEL 0.5
#define RELEASE_TRAVEL 0.4

static void unref_device(const struct input_report *event)
{
	if (event->device)
		resource_unref(&CONTAINER_OF(event->device, struct identity, device)->resource);
}

void input_queue_finish(struct input_queue *queue)
{
	array_for_each(event, &queue->events)
		unref_device(event);
	array_finish(&queue->events);
}

void input_queue_flush(struct input_queue *queue)
{
	if (queue->flushing)
		return;
	queue->flushing = true;
	for (size_t i = 0; i < queue->events.count; i++) {
		/* A copy, since the listener may move the queue. */
		struct input_report event = queue->events.items[i];
		queue->listener(&event, queue->data);
		unref_device(&event);
	}
	queue->events.count = 0;
	queue->flushing = false;
}

/* Movements that were read together count as one, so a fast mouse costs no more than a slow one. */
static bool merge_with_last(struct input_queue *queue, const struct input_report *event)
{
	if (queue->flushing || !queue->events.count)
		return false;
	struct input_report *last = &queue->events.items[queue->events.count - 1];
	if (last->type != event->type || last->device != event->device || last->code != event->code)
		return false;
	switch (event->type) {
	case INPUT_EVENT_POINTER_MOTION:
		last->x += event->x;
		last->y += event->y;
		return true;
	case INPUT_EVENT_POINTER_POSITION:
	case INPUT_EVENT_TOUCH_MOVE:
		*last = *event;
		return true;
	default:
		return false;
	}
}

void source_emit(struct source *source, struct input_report event)
{
	event.device = source->identity ? &source->identity->device : NULL;
	event.forced = source->releasing;
	if (merge_with_last(source->queue, &event))
		return;
	if (source->identity)
		resource_ref(&source->identity->resource);
	*array_push(&source->queue->events) = event;
}

/* Only the first press and the last release are told. */
static void count_hold(struct source *source, unsigned *holds, struct input_report event)
{
	if (event.pressed ? (*holds)++ == 0 : --*holds == 0)
		source_emit(source, event);
}

static void announce(struct source *source, struct held_control held, bool pressed)
{
	struct input_queue *queue = source->queue;
	struct input_report event = { .pressed = pressed };
	if (input_key_name(held.control)) {
		event.type = INPUT_EVENT_KEY;
		event.code = held.control;
		event.name = input_key_name(held.control);
	} else if (held.control >= BTN_LEFT && held.control <= BTN_EXTRA) {
		event.type = INPUT_EVENT_POINTER_BUTTON;
		event.code = held.control - BTN_LEFT;
		event.name = input_pointer_button_names[event.code];
	}
	if (event.name)
		count_hold(source, &queue->key_holds[held.control], event);
	if (!held.target.player)
		return;
	event.type = INPUT_EVENT_BUTTON;
	event.player = held.target.player;
	event.code = held.target.button;
	event.name = input_button_names[event.code];
	count_hold(source, &queue->button_holds[event.player - 1][event.code], event);
}

static struct held_control *find_held(struct source *source, int control)
{
	array_for_each(held, &source->held)
		if (held->control == control)
			return held;
	return NULL;
}

/* Controls from CONTROL_COUNT on are named buttons, pressed with no mapping. */
static void set_control(struct source *source, int control, bool pressed)
{
	struct held_control *held = find_held(source, control);
	if (pressed && !held) {
		held = array_push(&source->held);
		held->control = control;
		held->target =
			control >= CONTROL_COUNT
				? (struct player_button){ source->player, control - CONTROL_COUNT }
				: control_map(&source->queue->settings, control, source->player);
		announce(source, *held, true);
	} else if (!pressed && held) {
		announce(source, *held, false);
		*held = source->held.items[--source->held.count];
	}
}

void source_set_key(struct source *source, int code, bool pressed)
{
	set_control(source, code, pressed);
}

void source_set_button(struct source *source, int button, bool pressed)
{
	set_control(source, CONTROL_COUNT + button, pressed);
}

static void set_direction(struct source *source, int control, double travel)
{
	if (travel >= PRESS_TRAVEL || travel < RELEASE_TRAVEL)
		set_control(source, control, travel >= PRESS_TRAVEL);
}

void source_set_axis(struct source *source, int code, double value)
{
	if (fabs(value) <= input_settings_dead_zone(&source->queue->settings))
		value = 0;
	if (code < INPUT_AXIS_COUNT && source->player && source->axes[code] != value) {
		source->axes[code] = value;
		source_emit(source, (struct input_report){
					    .type = INPUT_EVENT_AXIS,
					    .player = source->player,
					    .code = code,
					    .name = input_axis_names[code],
					    .value = value,
				    });
	}
	/* The side that it has left comes first, so opposite directions are never held together. */
	set_control(source, value < 0 ? CONTROL_PLUS(code) : CONTROL_MINUS(code), false);
	set_direction(source, value < 0 ? CONTROL_MINUS(code) : CONTROL_PLUS(code), fabs(value));
}

void source_touch(struct source *source, enum input_event_type type, struct finger finger)
{
	size_t index = 0;
	while (index < source->fingers.count && source->fingers.items[index].id != finger.id)
		index++;
	bool is_down = index < source->fingers.count;
	if (is_down == (type == INPUT_EVENT_TOUCH_DOWN))
		return;
	if (type == INPUT_EVENT_TOUCH_DOWN) {
		*array_push(&source->fingers) = finger;
	} else if (type == INPUT_EVENT_TOUCH_MOVE) {
		source->fingers.items[index] = finger;
	} else {
		finger = source->fingers.items[index];
		source->fingers.items[index] = source->fingers.items[--source->fingers.count];
	}
	source_emit(source,
	            (struct input_report){
			    .type = type, .code = finger.id, .x = finger.x, .y = finger.y });
}

void source_each_held(const struct source *source, input_listener *visit, void *data)
{
	array_for_each(held, &source->held) {
		struct input_report key = { .type = INPUT_EVENT_KEY,
			                    .name = input_key_name(held->control) };
		struct input_report button = { .type = INPUT_EVENT_BUTTON,
			                       .player = held->target.player,
			                       .name = input_button_names[held->target.button] };
		if (key.name)
			visit(&key, data);
		if (button.player)
			visit(&button, data);
	}
	for (int code = 0; code < INPUT_AXIS_COUNT; code++) {
		struct input_report axis = { .type = INPUT_EVENT_AXIS,
			                     .player = source->player,
			                     .name = input_axis_names[code],
			                     .value = source->axes[code] };
		if (axis.value != 0)
			visit(&axis, data);
	}
}

void source_release_all(struct source *source)
{
	source->releasing = true;
	for (int axis = 0; axis < INPUT_AXIS_COUNT; axis++)
		source_set_axis(source, axis, 0);
	array_for_each(held, &source->held)
		announce(source, *held, false);
	while (source->fingers.count)
		source_touch(source, INPUT_EVENT_TOUCH_CANCEL, source->fingers.items[0]);
	array_finish(&source->held);
	array_finish(&source->fingers);
	*source = (struct source){ .queue = source->queue,
		                   .identity = source->identity,
		                   .player = source->player };
}
