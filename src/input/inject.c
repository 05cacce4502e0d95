/* Events that a client makes up. They go through the queue as a device's do. */
#include "input/queue.h"

#define MAX_MOTION 1e6

static bool check_range(const char *what, double value, double low, double high,
                        struct error *error)
{
	return (value >= low && value <= high) ||
	       error_set(error, "%s must be from %.0f to %.0f, not %g", what, low, high, value);
}

static bool check_position(const struct input_report *event, double low, double high,
                           struct error *error)
{
	return check_range("x", event->x, low, high, error) &&
	       check_range("y", event->y, low, high, error);
}

static bool check_event(const struct input_report *event, struct error *error)
{
	switch (event->type) {
	case INPUT_EVENT_KEY:
		return input_key_name(event->code) ||
		       error_set(error, "no key has the code %d", event->code);
	case INPUT_EVENT_BUTTON:
		return check_range("player", event->player, 1, INPUT_PLAYERS, error) &&
		       check_range("button", event->code, 0, INPUT_BUTTON_COUNT - 1, error);
	case INPUT_EVENT_AXIS:
		return check_range("player", event->player, 1, INPUT_PLAYERS, error) &&
		       check_range("axis", event->code, 0, INPUT_AXIS_COUNT - 1, error) &&
		       check_range("value", event->value, -1, 1, error);
	case INPUT_EVENT_POINTER_MOTION:
	case INPUT_EVENT_POINTER_SCROLL:
		return check_position(event, -MAX_MOTION, MAX_MOTION, error);
	case INPUT_EVENT_POINTER_POSITION:
		return check_position(event, 0, 1, error);
	case INPUT_EVENT_POINTER_BUTTON:
		return check_range("button", event->code, 0, INPUT_POINTER_BUTTON_COUNT - 1, error);
	case INPUT_EVENT_TOUCH_DOWN:
	case INPUT_EVENT_TOUCH_MOVE:
	case INPUT_EVENT_TOUCH_UP:
	case INPUT_EVENT_TOUCH_CANCEL:
		return check_range("a finger's id", event->code, 0, INPUT_INJECTED_TOUCHES - 1,
		                   error) &&
		       check_position(event, 0, 1, error);
	default:
		return error_set(error, "devices cannot be injected");
	}
}

bool source_inject(struct source sources[static 1 + INPUT_PLAYERS],
                   const struct input_report *event, struct error *error)
{
	if (!check_event(event, error))
		return false;
	struct source *source = &sources[0];
	switch (event->type) {
	case INPUT_EVENT_KEY:
		source_set_key(source, event->code, event->pressed);
		break;
	case INPUT_EVENT_BUTTON:
		source_set_button(&sources[event->player], event->code, event->pressed);
		break;
	case INPUT_EVENT_AXIS:
		source_set_axis(&sources[event->player], event->code, event->value);
		break;
	case INPUT_EVENT_POINTER_BUTTON:
		source_set_key(source, BTN_LEFT + event->code, event->pressed);
		break;
	case INPUT_EVENT_POINTER_MOTION:
	case INPUT_EVENT_POINTER_POSITION:
	case INPUT_EVENT_POINTER_SCROLL:
		source_emit(source, (struct input_report){
					    .type = event->type, .x = event->x, .y = event->y });
		break;
	default:
		source_touch(source, event->type,
		             (struct finger){ event->code, event->x, event->y });
	}
	return true;
}
