#ifndef INPUT_INPUT_H
#define INPUT_INPUT_H

#include "input/settings.h"

/* Keyboards, mice, touch screens, pads and GPIO buttons, as one stream of plain events. */
struct input;
struct sd_event;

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

/* "keyboard", "pointer", "touch", "pad", "gpio", "system", "ignored", "other", NULL. */
extern const char *const input_device_kind_names[];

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

/* Opens no device yet. The settings are copied. */
struct input *input_create(struct sd_event *loop, const struct input_settings *settings,
                           input_listener *listener, void *data);
/* Gives no more events. */
void input_destroy(struct input *input);

/* Opens and grabs the devices, and those that come later. Faults are logged. May be repeated. */
void input_acquire(struct input *input);
/* Lets go of whatever is held, and closes the devices. Does nothing unless they were acquired. */
void input_release(struct input *input);

#define INPUT_INJECTED_TOUCHES 16

/*
 * Acts as one more device, acquired or not: a mapped key also gives its button, the axes "x" and
 * "y" also give directions, and what changes nothing (a second press, the move of a finger that is
 * not down) gives nothing. `device`, `name` and `forced` are not read. Fails for a member out of
 * range; finger ids are below INPUT_INJECTED_TOUCHES, and real fingers get others.
 */
bool input_inject(struct input *input, const struct input_report *event, struct error *error);

/* `fault` says why the device cannot be used and what to do, or is NULL. */
typedef void input_visitor(const struct input_device *device, const char *fault, void *data);

/* The devices that are open now. */
void input_each_device(const struct input *input, input_visitor *visit, void *data);

/*
 * Every device of the machine, with the kind and player that it would get, in the order of their
 * paths. Grabs nothing, and needs no `struct input`.
 */
bool input_survey(const struct input_settings *settings, input_visitor *visit, void *data,
                  struct error *error);

#endif
