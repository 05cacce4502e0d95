#include "hotplug/hotplug.h"

#include <errno.h>
#include <string.h>

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *data)
{
	struct hotplug *hotplug = data;
	struct udev_device *device = udev_monitor_receive_device(hotplug->monitor);
	if (device || errno == ENOBUFS)
		hotplug->handler(hotplug->data, device);
	udev_device_unref(device);
	return 0;
}

int hotplug_init(struct hotplug *hotplug, sd_event *loop, const char *sender, const char *subsystem,
                 hotplug_handler *handler, void *data)
{
	*hotplug = (struct hotplug){ .udev = udev_new(), .handler = handler, .data = data };
	hotplug->monitor = udev_monitor_new_from_netlink(hotplug->udev, sender);
	if (!hotplug->monitor)
		return -errno;
	udev_monitor_filter_add_match_subsystem_devtype(hotplug->monitor, subsystem, NULL);
	int result = udev_monitor_enable_receiving(hotplug->monitor);
	if (result < 0)
		return result;
	return sd_event_add_io(loop, &hotplug->source, udev_monitor_get_fd(hotplug->monitor),
	                       EPOLLIN, on_readable, hotplug);
}

void hotplug_finish(struct hotplug *hotplug)
{
	sd_event_source_disable_unref(hotplug->source);
	udev_monitor_unref(hotplug->monitor);
	udev_unref(hotplug->udev);
}

bool hotplug_is(struct udev_device *device, const char *action)
{
	const char *own = udev_device_get_action(device);
	return own && strcmp(own, action) == 0;
}
