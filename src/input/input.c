#include "input/input.h"

#include "base/log.h"
#include "input/console.h"
#include "input/seat.h"

#define MAX_MOTION 1e6

struct input {
	struct hub hub;
	struct sd_event *loop;
	input_listener *listener;
	void *data;
	struct console console;
	bool acquired;
	struct seat *seat;                          /* NULL unless acquired */
	struct source injectors[1 + INPUT_PLAYERS]; /* by player */
};

static void deliver(const struct input_report *event, void *data)
{
	struct input *input = data;
	if (input->seat && event->type < INPUT_EVENT_DEVICE_ADDED)
		seat_heard_from(input->seat, event->device);
	if (!input->hub.settings.shared)
		console_watch(&input->console, event);
	input->listener(event, input->data);
}

struct input *input_create(struct sd_event *loop, const struct input_settings *settings,
                           input_listener *listener, void *data)
{
	struct input *input = xcalloc(1, sizeof(*input));
	input->hub = (struct hub){ .settings = *settings, .listener = deliver, .data = input };
	input->loop = loop;
	input->listener = listener;
	input->data = data;
	console_init(&input->console);
	for (int player = 0; player <= INPUT_PLAYERS; player++)
		input->injectors[player] = (struct source){ .hub = &input->hub, .player = player };
	return input;
}

static void let_go(struct input *input)
{
	seat_destroy(input->seat);
	input->seat = NULL;
	for (size_t i = 0; i < LENGTH(input->injectors); i++)
		source_let_go(&input->injectors[i]);
}

void input_destroy(struct input *input)
{
	if (!input)
		return;
	let_go(input);
	console_unmute(&input->console);
	hub_finish(&input->hub);
	free(input);
}

void input_acquire(struct input *input)
{
	if (input->acquired)
		return;
	input->acquired = true;
	if (input->hub.settings.disabled)
		return;
	struct error error;
	input->seat = seat_create(input->loop, &input->hub, &error);
	if (!input->seat)
		log_error("%s", error.message);
	console_unmute(&input->console);
	hub_flush(&input->hub);
}

void input_release(struct input *input)
{
	if (!input->acquired)
		return;
	input->acquired = false;
	if (input->seat && !input->hub.settings.shared)
		console_mute(&input->console);
	let_go(input);
	hub_flush(&input->hub);
}

void input_each_device(const struct input *input, input_visitor *visit, void *data)
{
	if (input->seat)
		seat_each_device(input->seat, visit, data);
}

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

bool input_inject(struct input *input, const struct input_report *event, struct error *error)
{
	if (!check_event(event, error))
		return false;
	struct source *source = &input->injectors[0];
	switch (event->type) {
	case INPUT_EVENT_KEY:
		source_set_key(source, event->code, event->pressed);
		break;
	case INPUT_EVENT_BUTTON:
		source_set_button(&input->injectors[event->player], event->code, event->pressed);
		break;
	case INPUT_EVENT_AXIS:
		source_set_axis(&input->injectors[event->player], event->code, event->value);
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
	hub_flush(&input->hub);
	return true;
}
