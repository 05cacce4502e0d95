#ifndef INPUT_EVENT_H
#define INPUT_EVENT_H

#include "input/names.h"

enum input_device_kind {
	INPUT_KIND_KEYBOARD,
	INPUT_KIND_POINTER,
	INPUT_KIND_TOUCH,
	INPUT_KIND_PAD,
	INPUT_KIND_GPIO,
	/* The rest are never taken. */
	INPUT_KIND_SYSTEM,  /* a power button, a lid, a jack */
	INPUT_KIND_IGNORED, /* by the settings */
	INPUT_KIND_OTHER,
};

/* The strings are printable ASCII, and never NULL unless said. */
struct input_device {
	char *name;
	char *node;   /* "/dev/input/event3" */
	char *path;   /* where it is plugged in, the same at each boot; may be empty */
	char *output; /* udev's WL_OUTPUT, the connector that a touch screen covers, or NULL */
	enum input_device_kind kind;
	int player; /* 0 if it has none */
};

enum input_event_type {
	INPUT_EVENT_KEY,            /* code, pressed; never repeats */
	INPUT_EVENT_BUTTON,         /* player, code, pressed; comes after the key that caused it */
	INPUT_EVENT_AXIS,           /* player, code, value from -1 to 1 */
	INPUT_EVENT_POINTER_MOTION, /* x, y: how far, in pixels, as the user sees right and down */
	INPUT_EVENT_POINTER_POSITION, /* x, y from 0 to 1 on the unrotated panel */
	INPUT_EVENT_POINTER_BUTTON,   /* code, pressed */
	INPUT_EVENT_POINTER_SCROLL,   /* x, y in clicks of a wheel, right and down */
	INPUT_EVENT_TOUCH_DOWN,       /* code is the finger's id; x, y as for a position */
	INPUT_EVENT_TOUCH_MOVE,
	INPUT_EVENT_TOUCH_UP, /* this and a cancel carry the finger's last position */
	INPUT_EVENT_TOUCH_CANCEL,
	INPUT_EVENT_DEVICE_ADDED,
	INPUT_EVENT_DEVICE_CHANGED, /* it has another player now */
	INPUT_EVENT_DEVICE_REMOVED,
};

/* One event. The kernel has the name input_event. */
struct input_report {
	enum input_event_type type;
	int code; /* see names.h */
	int player;
	bool pressed;
	/* Nobody did this: a release, cancel or centring because the device went or was lent. */
	bool forced;
	double value;
	double x, y;
	const char *name;                  /* of the key, button or axis; static */
	const struct input_device *device; /* NULL if injected; valid during the call */
};

/*
 * Presses and releases alternate, however many sources hold a key or button. The listener may call
 * anything here but input_destroy; the events which that causes come after it has returned.
 */
typedef void input_listener(const struct input_report *event, void *data);

/* The ids of injected fingers are below this, and real fingers get others. */
#define INPUT_INJECTED_TOUCHES 16

/* `fault` says why the device cannot be used and what to do, or is NULL. */
typedef void input_visitor(const struct input_device *device, const char *fault, void *data);

#endif
