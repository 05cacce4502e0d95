#include "input/libinput.h"

#include <errno.h>
#include <fcntl.h>
#include <libinput.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "input/turns.h"

#define WHEEL_UNITS_PER_CLICK 120.0
#define FINGER_UNITS_PER_CLICK 15.0

struct libinput_reader {
	struct input_queue *queue;
	struct libinput *libinput;
	struct turns turns;
	int adding_fd; /* -1 outside libinput_reader_add */
};

static int open_device(const char *path, int flags, void *data)
{
	struct libinput_reader *reader = data;
	int fd = fcntl(reader->adding_fd, F_DUPFD_CLOEXEC, 0);
	return fd < 0 ? -errno : fd;
}

static void close_device(int fd, void *data)
{
	close(fd);
}

PRINTF_LIKE(3, 0)
static void forward_log(struct libinput *libinput, enum libinput_log_priority priority,
                        const char *format, va_list arguments)
{
	char line[256];
	vsnprintf(line, sizeof(line), format, arguments);
	line[strcspn(line, "\n")] = '\0';
	/* It calls every late read a "client bug", and a slow frame is enough to cause one. */
	if (!strstr(line, "too slow") && !strstr(line, "rate limit"))
		log_info("libinput: %s", line);
}

/* A calibration may put the very edge outside. */
static double on_panel(double position)
{
	return CLAMP(position, 0, 1);
}

static void read_key(struct source *source, struct libinput_event_keyboard *event)
{
	source_set_key(source, (int)libinput_event_keyboard_get_key(event),
	               libinput_event_keyboard_get_key_state(event) == LIBINPUT_KEY_STATE_PRESSED);
}

static double clicks(struct libinput_event_pointer *event, enum libinput_event_type type,
                     enum libinput_pointer_axis axis)
{
	if (!libinput_event_pointer_has_axis(event, axis))
		return 0;
	if (type == LIBINPUT_EVENT_POINTER_SCROLL_WHEEL)
		return libinput_event_pointer_get_scroll_value_v120(event, axis) /
		       WHEEL_UNITS_PER_CLICK;
	return libinput_event_pointer_get_scroll_value(event, axis) / FINGER_UNITS_PER_CLICK;
}

static void read_pointer(struct source *source, enum libinput_event_type type,
                         struct libinput_event_pointer *event)
{
	if (type == LIBINPUT_EVENT_POINTER_BUTTON) {
		source_set_key(source, (int)libinput_event_pointer_get_button(event),
		               libinput_event_pointer_get_button_state(event) ==
		                       LIBINPUT_BUTTON_STATE_PRESSED);
		return;
	}
	struct input_report report = { 0 };
	if (type == LIBINPUT_EVENT_POINTER_MOTION) {
		report.type = INPUT_EVENT_POINTER_MOTION;
		report.x = libinput_event_pointer_get_dx(event);
		report.y = libinput_event_pointer_get_dy(event);
	} else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE) {
		report.type = INPUT_EVENT_POINTER_POSITION;
		report.x = on_panel(libinput_event_pointer_get_absolute_x_transformed(event, 1));
		report.y = on_panel(libinput_event_pointer_get_absolute_y_transformed(event, 1));
	} else {
		report.type = INPUT_EVENT_POINTER_SCROLL;
		report.x = clicks(event, type, LIBINPUT_POINTER_AXIS_SCROLL_HORIZONTAL);
		report.y = clicks(event, type, LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL);
		if (report.x == 0 && report.y == 0)
			return;
	}
	source_emit(source, report);
}

static void read_touch(struct source *source, enum input_event_type type,
                       struct libinput_event_touch *event)
{
	struct finger finger = {
		.id = INPUT_INJECTED_TOUCHES + libinput_event_touch_get_seat_slot(event),
	};
	if (type == INPUT_EVENT_TOUCH_DOWN || type == INPUT_EVENT_TOUCH_MOVE) {
		finger.x = on_panel(libinput_event_touch_get_x_transformed(event, 1));
		finger.y = on_panel(libinput_event_touch_get_y_transformed(event, 1));
	}
	source_touch(source, type, finger);
}

static void translate(struct source *source, struct libinput_event *event)
{
	enum libinput_event_type type = libinput_event_get_type(event);
	switch (type) {
	case LIBINPUT_EVENT_KEYBOARD_KEY:
		read_key(source, libinput_event_get_keyboard_event(event));
		break;
	case LIBINPUT_EVENT_POINTER_MOTION:
	case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
	case LIBINPUT_EVENT_POINTER_BUTTON:
	case LIBINPUT_EVENT_POINTER_SCROLL_WHEEL:
	case LIBINPUT_EVENT_POINTER_SCROLL_FINGER:
	case LIBINPUT_EVENT_POINTER_SCROLL_CONTINUOUS:
		read_pointer(source, type, libinput_event_get_pointer_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_DOWN:
		read_touch(source, INPUT_EVENT_TOUCH_DOWN, libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_MOTION:
		read_touch(source, INPUT_EVENT_TOUCH_MOVE, libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_UP:
		read_touch(source, INPUT_EVENT_TOUCH_UP, libinput_event_get_touch_event(event));
		break;
	case LIBINPUT_EVENT_TOUCH_CANCEL:
		read_touch(source, INPUT_EVENT_TOUCH_CANCEL, libinput_event_get_touch_event(event));
		break;
	default:
		break;
	}
}

static bool has_queued(const struct libinput_reader *reader)
{
	return libinput_next_event_type(reader->libinput) != LIBINPUT_EVENT_NONE;
}

static void translate_queued(struct libinput_reader *reader, size_t most)
{
	for (size_t i = 0; i < most && has_queued(reader); i++) {
		struct libinput_event *event = libinput_get_event(reader->libinput);
		struct source *source =
			libinput_device_get_user_data(libinput_event_get_device(event));
		if (source)
			translate(source, event);
		libinput_event_destroy(event);
	}
}

/* libinput reads all that the kernel has, so it is asked only once its own queue is empty. */
static void take_turn(void *data)
{
	struct libinput_reader *reader = data;
	if (!has_queued(reader))
		libinput_dispatch(reader->libinput);
	translate_queued(reader, EVENTS_PER_TURN);
	if (has_queued(reader))
		turns_ask(&reader->turns);
	input_queue_flush(reader->queue); /* may destroy the reader */
}

struct libinput_reader *libinput_reader_create(struct sd_event *loop, struct input_queue *queue,
                                               struct error *error)
{
	static const struct libinput_interface interface = { open_device, close_device };
	struct libinput_reader *reader = xcalloc(1, sizeof(*reader));
	reader->queue = queue;
	reader->adding_fd = -1;
	reader->libinput = libinput_path_create_context(&interface, reader);
	int result = reader->libinput
	                     ? turns_init(&reader->turns, loop, libinput_get_fd(reader->libinput),
	                                  take_turn, reader)
	                     : -errno;
	if (!reader->libinput || result < 0) {
		error_format(error, "cannot start libinput: %s", strerror(-result));
		libinput_reader_destroy(reader);
		return NULL;
	}
	libinput_log_set_handler(reader->libinput, forward_log);
	return reader;
}

void libinput_reader_destroy(struct libinput_reader *reader)
{
	turns_finish(&reader->turns);
	libinput_unref(reader->libinput);
	free(reader);
}

struct libinput_device *libinput_reader_add(struct libinput_reader *reader, int fd,
                                            struct source *source, struct error *error)
{
	reader->adding_fd = fd;
	struct libinput_device *device =
		libinput_path_add_device(reader->libinput, source->identity->device.node);
	reader->adding_fd = -1;
	if (!device) {
		error_format(error, "libinput does not take it");
		return NULL;
	}
	libinput_device_set_user_data(device, source);
	return libinput_device_ref(device);
}

void libinput_reader_remove(struct libinput_reader *reader, struct libinput_device *device)
{
	if (!device)
		return;
	/* libinput would end its touches as if the fingers had lifted, which makes taps. */
	libinput_device_set_user_data(device, NULL);
	libinput_path_remove_device(device);
	libinput_device_unref(device);
	translate_queued(reader, SIZE_MAX);
}
