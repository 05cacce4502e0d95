#ifndef HOTPLUG_HOTPLUG_H
#define HOTPLUG_HOTPLUG_H

#include <libudev.h>
#include <stdbool.h>
#include <systemd/sd-event.h>

/* `device` lasts for the call, and is NULL if events were lost. It may finish the hotplug. */
typedef void hotplug_handler(void *data, struct udev_device *device);

/* Hears of the devices of one subsystem that come, change and go. Silent when zeroed. */
struct hotplug {
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *source;
	hotplug_handler *handler;
	void *data;
};

/* `sender` is "kernel" or "udev". Returns a negative errno on failure, and needs finishing too. */
int hotplug_init(struct hotplug *hotplug, sd_event *loop, const char *sender, const char *subsystem,
                 hotplug_handler *handler, void *data);
void hotplug_finish(struct hotplug *hotplug);

/* `action` is "add", "change" or "remove". */
bool hotplug_is(struct udev_device *device, const char *action);

#endif
