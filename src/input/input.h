#ifndef INPUT_INPUT_H
#define INPUT_INPUT_H

#include "input/event.h"
#include "input/settings.h"

/* Keyboards, mice, touch screens, pads and GPIO buttons, as one stream of plain events. */
struct input;
struct sd_event;

/* Opens no device yet. The settings are copied. */
struct input *input_create(struct sd_event *loop, const struct input_settings *settings,
                           input_listener *listener, void *data);
/* Gives no more events. */
void input_destroy(struct input *input);

/* Opens and grabs the devices, and those that come later. Faults are logged. May be repeated. */
void input_acquire(struct input *input);
/* The same, but the listener hears nothing until the next call of another function here. */
void input_grab(struct input *input);
/* Lets go of whatever is held, and closes the devices. Does nothing unless they were acquired. */
void input_release(struct input *input);
/* The same, for a program that will read them without a grab: the console is muted for it. */
void input_lend(struct input *input);
/* Until the devices are acquired, mutes a service's console. A person needs theirs for Ctrl+C. */
void input_await(struct input *input);

/*
 * Acts as one more device, acquired or not: a mapped key also gives its button, the axes "x" and
 * "y" also give directions, and what changes nothing (a second press, the move of a finger that is
 * not down) gives nothing. `device`, `name` and `forced` are not read. Fails for a member out of
 * range.
 */
bool input_inject(struct input *input, const struct input_report *event, struct error *error);

/* The devices that are open now. */
void input_each_device(const struct input *input, input_visitor *visit, void *data);
/* Each key and button that is down and each axis off centre, by `name`, once for each source. */
void input_each_held(const struct input *input, input_listener *visit, void *data);

/*
 * Every device of the machine, with the kind and player that it would get, in the order of their
 * paths. Grabs nothing, and needs no `struct input`.
 */
bool input_probe(const struct input_settings *settings, input_visitor *visit, void *data,
                 struct error *error);

#endif
