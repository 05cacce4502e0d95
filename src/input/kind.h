#ifndef INPUT_KIND_H
#define INPUT_KIND_H

#include "input/event.h"

/* What the kernel and udev say of a device. */
struct traits {
	const char *phys;
	const char *keys; /* sysfs's capabilities/key: words in hexadecimal, the highest first */
	unsigned bus;
	bool has_axes, has_switches;
	bool is_keyboard, is_pointer, is_touch, is_tablet; /* udev's verdicts */
};

enum input_device_kind kind_from_traits(const struct traits *traits);

#endif
