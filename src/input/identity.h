#ifndef INPUT_IDENTITY_H
#define INPUT_IDENTITY_H

#include "base/array.h"
#include "base/resource.h"
#include "input/event.h"
#include "input/settings.h"

struct udev_device;

/* What a device is, learnt without opening it. Queued events keep it after the device has gone. */
struct identity {
	struct resource resource;
	struct input_device device;
	char *syspath;    /* never used again for another device */
	long arrival;     /* grows with each device that the kernel registers */
	bool has_port;    /* its path says where it is plugged in */
	bool is_prepared; /* udev's rules have run for it */
};

/* Returns one reference, or NULL if this is no evdev node. The player is left at 0. */
struct identity *identity_create(struct udev_device *node, const struct input_settings *settings);

struct identities {
	ARRAY(struct identity *) list;
};

/* Gives a reference for each evdev node. The list is the caller's even after a failure. */
bool identity_scan(struct identities *found, const struct input_settings *settings,
                   struct error *error);

static inline bool identity_is_wanted(const struct identity *identity)
{
	return identity->device.kind < INPUT_KIND_SYSTEM;
}

/* Returns a descriptor that reads, writes and never blocks, or -1. */
int identity_open(const struct identity *identity, struct error *error);

/*
 * `patterns` is a list with commas. Each is a whole name or path in any letter case, in which * and
 * ? are wild.
 */
bool patterns_match(const char *patterns, const struct input_device *device);

#endif
