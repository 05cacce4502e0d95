#include "input/seat.h"

#include <errno.h>
#include <libudev.h>
#include <string.h>
#include <unistd.h>

#include "base/list.h"
#include "base/log.h"
#include "input/console.h"
#include "input/desk.h"
#include "input/pad.h"
#include "input/players.h"

struct member {
	struct list link;
	struct source source;
	int fd;
	bool grabbed, announced;
	/* One of the two reads it. */
	struct pad *pad;
	struct libinput_device *on_desk;
};

struct seat {
	struct sd_event *loop;
	struct hub *hub;
	struct desk *desk;
	struct udev *udev;
	struct udev_monitor *monitor;
	sd_event_source *hotplug;
	struct list members;
};

static struct member *find_member(struct seat *seat, const char *syspath)
{
	list_for_each(struct member, member, &seat->members, link)
		if (strcmp(member->source.identity->syspath, syspath) == 0)
			return member;
	return NULL;
}

static void remove_member(struct seat *seat, struct member *member)
{
	desk_remove(seat->desk, member->on_desk);
	pad_destroy(member->pad);
	if (member->grabbed)
		console_ungrab(member->fd);
	if (member->fd >= 0)
		close(member->fd);
	source_let_go(&member->source);
	if (member->announced)
		source_emit(&member->source,
		            (struct input_report){ .type = INPUT_EVENT_DEVICE_REMOVED });
	resource_unref(&member->source.identity->resource);
	list_remove(&member->link);
	free(member);
}

static bool open_member(struct seat *seat, struct member *member, struct error *error)
{
	const struct identity *identity = member->source.identity;
	member->fd = identity_open(identity, error);
	if (member->fd < 0)
		return false;
	if (!seat->hub->settings.shared) {
		member->grabbed = console_grab(member->fd);
		if (!member->grabbed && errno == EBUSY)
			log_info("\"%s\" is silent until another program lets go of it",
			         identity->device.name);
	}
	if (identity->device.kind == INPUT_KIND_PAD || identity->device.kind == INPUT_KIND_GPIO)
		member->pad = pad_create(seat->loop, member->fd, &member->source, error);
	else
		member->on_desk = desk_add(seat->desk, member->fd, &member->source, error);
	return member->pad || member->on_desk;
}

/* Takes the reference. A device that udev has not prepared yet comes again when it has. */
static void offer(struct identity *identity, void *data)
{
	struct seat *seat = data;
	if (!identity->is_prepared || !identity_is_wanted(identity) ||
	    find_member(seat, identity->syspath)) {
		resource_unref(&identity->resource);
		return;
	}
	struct member *member = xcalloc(1, sizeof(*member));
	member->source = (struct source){ .hub = seat->hub, .identity = identity };
	list_append(&seat->members, &member->link);
	struct error error;
	if (open_member(seat, member, &error))
		return;
	if (access(identity->syspath, F_OK) == 0) /* or it has simply gone again */
		log_error("input device \"%s\": %s", identity->device.name, error.message);
	remove_member(seat, member);
}

static void announce(struct member *member)
{
	struct source *source = &member->source;
	const struct input_device *device = &source->identity->device;
	if (member->announced && source->player == device->player)
		return;
	source_let_go(source);
	source->player = device->player;
	source_emit(source, (struct input_report){
				    .type = member->announced ? INPUT_EVENT_DEVICE_CHANGED
	                                                      : INPUT_EVENT_DEVICE_ADDED,
				    .player = device->player,
			    });
	member->announced = true;
	if (device->kind == INPUT_KIND_PAD && device->player)
		log_info("player %d has \"%s\" at %s", device->player, device->name,
		         *device->path ? device->path : device->node);
	else if (device->kind == INPUT_KIND_PAD)
		log_info("no player is free for \"%s\"", device->name);
}

/* Only an arrival deals anew, and only of a pad for pads: nobody moves because another left. */
static void deal(struct seat *seat)
{
	bool arrived[INPUT_KIND_OTHER + 1] = { 0 };
	list_for_each(struct member, member, &seat->members, link)
		arrived[member->source.identity->device.kind] |= !member->announced;

	ARRAY(struct identity *) all = { 0 };
	list_for_each(struct member, member, &seat->members, link)
		if (arrived[member->source.identity->device.kind])
			*array_push(&all) = member->source.identity;
	players_deal(&seat->hub->settings, all.items, all.count);
	array_finish(&all);

	list_for_each(struct member, member, &seat->members, link)
		announce(member);
}

static void apply_hotplug(struct seat *seat, struct udev_device *node)
{
	const char *action = udev_device_get_action(node);
	struct member *member = find_member(seat, udev_device_get_syspath(node));
	if (action && strcmp(action, "remove") == 0) {
		if (member)
			remove_member(seat, member);
		return;
	}
	struct identity *identity = member ? NULL : identity_create(node, &seat->hub->settings);
	if (identity) {
		offer(identity, seat);
		deal(seat);
	}
}

static int on_hotplug(sd_event_source *source, int fd, uint32_t events, void *data)
{
	struct seat *seat = data;
	struct udev_device *node = udev_monitor_receive_device(seat->monitor);
	if (node)
		apply_hotplug(seat, node);
	udev_device_unref(node);
	hub_flush(seat->hub); /* may destroy the seat */
	return 0;
}

static int watch_hotplug(struct seat *seat)
{
	seat->monitor = udev_monitor_new_from_netlink(seat->udev, "udev");
	if (!seat->monitor)
		return -errno;
	udev_monitor_filter_add_match_subsystem_devtype(seat->monitor, "input", NULL);
	int result = udev_monitor_enable_receiving(seat->monitor);
	if (result < 0)
		return result;
	return sd_event_add_io(seat->loop, &seat->hotplug, udev_monitor_get_fd(seat->monitor),
	                       EPOLLIN, on_hotplug, seat);
}

struct seat *seat_create(struct sd_event *loop, struct hub *hub, struct error *error)
{
	struct desk *desk = desk_create(loop, hub, error);
	if (!desk)
		return NULL;
	struct seat *seat = xcalloc(1, sizeof(*seat));
	*seat = (struct seat){ .loop = loop, .hub = hub, .desk = desk, .udev = udev_new() };
	list_init(&seat->members);

	/* Listening comes first, so that no device slips between the two. */
	int result = watch_hotplug(seat);
	if (result < 0)
		log_error("input devices plugged in later will be missed: %s; the unit must allow "
		          "AF_NETLINK",
		          strerror(-result));
	result = identity_scan(seat->udev, &hub->settings, offer, seat);
	if (result < 0)
		log_error("cannot list input devices: %s", strerror(-result));
	deal(seat);
	return seat;
}

void seat_destroy(struct seat *seat)
{
	if (!seat)
		return;
	list_for_each_safe(struct member, member, &seat->members, link)
		remove_member(seat, member);
	desk_destroy(seat->desk);
	sd_event_source_disable_unref(seat->hotplug);
	udev_monitor_unref(seat->monitor);
	udev_unref(seat->udev);
	free(seat);
}

void seat_each_device(const struct seat *seat, input_visitor *visit, void *data)
{
	list_for_each(struct member, member, &seat->members, link)
		visit(&member->source.identity->device, NULL, data);
}

void seat_heard_from(struct seat *seat, const struct input_device *device)
{
	if (seat->hub->settings.shared)
		return;
	list_for_each(struct member, member, &seat->members, link)
		if (&member->source.identity->device == device && !member->grabbed)
			member->grabbed = console_grab(member->fd);
}
