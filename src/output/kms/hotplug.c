#include "output/kms/hotplug.h"

#include <errno.h>
#include <libudev.h>
#include <string.h>

#include "base/alloc.h"
#include "base/log.h"

struct hotplug {
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *source;
	hotplug_handler *handler;
	void *data;
};

static struct hotplug_event describe(struct udev_device *device)
{
	struct hotplug_event event = { .path = udev_device_get_devnode(device) };
	const char *action = udev_device_get_action(device);
	const char *connector = udev_device_get_property_value(device, "CONNECTOR");
	if (action && strcmp(action, "change") == 0)
		event.action = HOTPLUG_CHANGE;
	if (action && strcmp(action, "remove") == 0)
		event.action = HOTPLUG_REMOVE;
	if (connector)
		event.connector = (uint32_t)strtoul(connector, NULL, 10);
	return event;
}

static int on_readable(sd_event_source *source, int fd, uint32_t events, void *data)
{
	struct hotplug *hotplug = data;
	struct udev_device *device = udev_monitor_receive_device(hotplug->monitor);
	if (device) {
		struct hotplug_event event = describe(device);
		hotplug->handler(hotplug->data, &event);
		udev_device_unref(device);
	} else if (errno == ENOBUFS) {
		hotplug->handler(hotplug->data, &(struct hotplug_event){ 0 });
	}
	return 0;
}

/*
 * The kernel's own events come with or without a udev daemon. They come before that daemon has
 * given a new card its group, which a later try makes up for.
 */
static int start_listening(struct hotplug *hotplug, sd_event *loop)
{
	hotplug->udev = udev_new();
	hotplug->monitor = udev_monitor_new_from_netlink(hotplug->udev, "kernel");
	if (!hotplug->monitor)
		return -errno;
	udev_monitor_filter_add_match_subsystem_devtype(hotplug->monitor, "drm", NULL);
	int result = udev_monitor_enable_receiving(hotplug->monitor);
	if (result < 0)
		return result;
	return sd_event_add_io(loop, &hotplug->source, udev_monitor_get_fd(hotplug->monitor),
	                       EPOLLIN, on_readable, hotplug);
}

struct hotplug *hotplug_create(sd_event *loop, hotplug_handler *handler, void *data)
{
	struct hotplug *hotplug = xcalloc(1, sizeof *hotplug);
	hotplug->handler = handler;
	hotplug->data = data;
	int result = start_listening(hotplug, loop);
	if (result < 0)
		log_error("cannot watch for monitors: %s; allow the service AF_NETLINK",
		          strerror(-result));
	return hotplug;
}

void hotplug_destroy(struct hotplug *hotplug)
{
	if (!hotplug)
		return;
	sd_event_source_disable_unref(hotplug->source);
	udev_monitor_unref(hotplug->monitor);
	udev_unref(hotplug->udev);
	free(hotplug);
}
