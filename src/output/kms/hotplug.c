#include "output/kms/hotplug.h"

#include <errno.h>
#include <libudev.h>
#include <string.h>

#include "base/alloc.h"
#include "base/log.h"

struct listener {
	struct hotplug *hotplug;
	struct udev_monitor *monitor;
	sd_event_source *source;
};

/*
 * The kernel's own events come with or without a udev daemon, but before that has given a new card
 * or render node its group. So additions are heard of again from udev.
 */
struct hotplug {
	struct udev *udev;
	struct listener kernel, daemon;
	hotplug_handler *handler;
	void *data;
};

static struct hotplug_event describe(struct udev_device *device)
{
	struct hotplug_event event = { .path = udev_device_get_devnode(device) };
	const char *action = udev_device_get_action(device);
	const char *connector = udev_device_get_property_value(device, "CONNECTOR");
	if (action && strcmp(action, "add") == 0)
		event.action = HOTPLUG_ADD;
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
	struct listener *listener = data;
	struct hotplug *hotplug = listener->hotplug;
	struct udev_device *device = udev_monitor_receive_device(listener->monitor);
	if (device) {
		struct hotplug_event event = describe(device);
		if (listener == &hotplug->kernel || event.action == HOTPLUG_ADD)
			hotplug->handler(hotplug->data, &event);
		udev_device_unref(device);
	} else if (errno == ENOBUFS) {
		hotplug->handler(hotplug->data, &(struct hotplug_event){ 0 });
	}
	return 0;
}

static int start_listening(struct listener *listener, struct hotplug *hotplug, sd_event *loop,
                           const char *sender)
{
	listener->hotplug = hotplug;
	listener->monitor = udev_monitor_new_from_netlink(hotplug->udev, sender);
	if (!listener->monitor)
		return -errno;
	udev_monitor_filter_add_match_subsystem_devtype(listener->monitor, "drm", NULL);
	int result = udev_monitor_enable_receiving(listener->monitor);
	if (result < 0)
		return result;
	return sd_event_add_io(loop, &listener->source, udev_monitor_get_fd(listener->monitor),
	                       EPOLLIN, on_readable, listener);
}

static void stop_listening(struct listener *listener)
{
	sd_event_source_disable_unref(listener->source);
	udev_monitor_unref(listener->monitor);
}

struct hotplug *hotplug_create(sd_event *loop, hotplug_handler *handler, void *data)
{
	struct hotplug *hotplug = xcalloc(1, sizeof *hotplug);
	hotplug->handler = handler;
	hotplug->data = data;
	hotplug->udev = udev_new();
	int result = start_listening(&hotplug->kernel, hotplug, loop, "kernel");
	if (result >= 0)
		result = start_listening(&hotplug->daemon, hotplug, loop, "udev");
	if (result < 0)
		log_error("cannot watch for monitors: %s; allow the service AF_NETLINK",
		          strerror(-result));
	return hotplug;
}

void hotplug_destroy(struct hotplug *hotplug)
{
	if (!hotplug)
		return;
	stop_listening(&hotplug->kernel);
	stop_listening(&hotplug->daemon);
	udev_unref(hotplug->udev);
	free(hotplug);
}
