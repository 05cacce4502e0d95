#include "input/pad.h"

#include <errno.h>
#include <libevdev/libevdev.h>
#include <string.h>

#include "input/turns.h"

struct pad {
	struct source *source;
	struct libevdev *evdev;
	struct turns turns;
};

double pad_normalize(int value, int minimum, int maximum)
{
	if (minimum == maximum)
		return 0;
	double centred = (2.0 * value - minimum - maximum) / ((double)maximum - minimum);
	return CLAMP(centred, -1, 1);
}

static void apply(struct pad *pad, const struct input_event *event)
{
	enum {
		REPEAT = 2
	};
	if (event->type == EV_KEY && event->value != REPEAT) {
		source_set_key(pad->source, event->code, event->value);
	} else if (event->type == EV_ABS) {
		int minimum = libevdev_get_abs_minimum(pad->evdev, event->code);
		int maximum = libevdev_get_abs_maximum(pad->evdev, event->code);
		source_set_axis(pad->source, event->code,
		                pad_normalize(event->value, minimum, maximum));
	}
}

/* After SYN_DROPPED, libevdev tells how the device now differs from what we last saw. */
static void catch_up(struct pad *pad)
{
	struct input_event event;
	while (libevdev_next_event(pad->evdev, LIBEVDEV_READ_FLAG_SYNC, &event) ==
	       LIBEVDEV_READ_STATUS_SYNC)
		apply(pad, &event);
}

static void take_turn(void *data)
{
	struct pad *pad = data;
	int status = 0;
	for (int i = 0; i < EVENTS_PER_TURN && status >= 0; i++) {
		struct input_event event;
		status = libevdev_next_event(pad->evdev, LIBEVDEV_READ_FLAG_NORMAL, &event);
		if (status == LIBEVDEV_READ_STATUS_SYNC)
			catch_up(pad);
		else if (status == LIBEVDEV_READ_STATUS_SUCCESS)
			apply(pad, &event);
	}
	if (status >= 0) {
		turns_ask(&pad->turns);
	} else if (status != -EAGAIN) {
		/* It is unplugged, as udev will tell. */
		turns_stop(&pad->turns);
		source_release_all(pad->source);
	}
	input_queue_flush(pad->source->queue); /* may destroy the pad */
}

struct pad *pad_create(struct sd_event *loop, int fd, struct source *source, struct error *error)
{
	struct pad *pad = xcalloc(1, sizeof(*pad));
	pad->source = source;
	int result = libevdev_new_from_fd(fd, &pad->evdev);
	if (result >= 0)
		result = turns_init(&pad->turns, loop, fd, take_turn, pad);
	if (result >= 0)
		return pad;
	error_format(error, "cannot read it: %s", strerror(-result));
	pad_destroy(pad);
	return NULL;
}

void pad_destroy(struct pad *pad)
{
	if (!pad)
		return;
	turns_finish(&pad->turns);
	libevdev_free(pad->evdev);
	free(pad);
}
