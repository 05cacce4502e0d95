#include "input/input.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/list.h"
#include "base/log.h"
#include "hotplug/hotplug.h"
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

struct input {
	struct hub hub;
	struct sd_event *loop;
	input_listener *listener;
	void *data;
	struct console console;
	struct source injectors[1 + INPUT_PLAYERS]; /* by player */
	bool acquired;

	/* Only while the machine's devices are ours. */
	struct desk *desk;
	struct hotplug hotplug;
	struct list members;
};

static struct member *find_member(struct input *input, const char *syspath)
{
	list_for_each(struct member, member, &input->members, link)
		if (strcmp(member->source.identity->syspath, syspath) == 0)
			return member;
	return NULL;
}

static void remove_member(struct input *input, struct member *member)
{
	desk_remove(input->desk, member->on_desk);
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

static bool open_member(struct input *input, struct member *member, struct error *error)
{
	const struct identity *identity = member->source.identity;
	member->fd = identity_open(identity, error);
	if (member->fd < 0)
		return false;
	if (!input->hub.settings.shared) {
		member->grabbed = console_grab(member->fd);
		if (!member->grabbed && errno == EBUSY)
			log_info("\"%s\" is silent until another program lets go of it",
			         identity->device.name);
	}
	if (identity->device.kind == INPUT_KIND_PAD || identity->device.kind == INPUT_KIND_GPIO)
		member->pad = pad_create(input->loop, member->fd, &member->source, error);
	else
		member->on_desk = desk_add(input->desk, member->fd, &member->source, error);
	return member->pad || member->on_desk;
}

/* Takes the reference. A device that udev has not prepared yet comes again when it has. */
static void offer(struct input *input, struct identity *identity)
{
	if (!identity->is_prepared || !identity_is_wanted(identity) ||
	    find_member(input, identity->syspath)) {
		resource_unref(&identity->resource);
		return;
	}
	struct member *member = xcalloc(1, sizeof(*member));
	member->source = (struct source){ .hub = &input->hub, .identity = identity };
	list_append(&input->members, &member->link);
	struct error error;
	if (open_member(input, member, &error))
		return;
	if (access(identity->syspath, F_OK) == 0) /* or it has simply gone again */
		log_error("input device \"%s\": %s", identity->device.name, error.message);
	remove_member(input, member);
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
static void deal(struct input *input)
{
	bool arrived[INPUT_KIND_OTHER + 1] = { 0 };
	list_for_each(struct member, member, &input->members, link)
		arrived[member->source.identity->device.kind] |= !member->announced;

	ARRAY(struct identity *) all = { 0 };
	list_for_each(struct member, member, &input->members, link)
		if (arrived[member->source.identity->device.kind])
			*array_push(&all) = member->source.identity;
	players_deal(&input->hub.settings, all.items, all.count);
	array_finish(&all);

	list_for_each(struct member, member, &input->members, link)
		announce(member);
}

static void on_hotplug(void *data, struct udev_device *node)
{
	struct input *input = data;
	if (!node)
		return;
	struct member *member = find_member(input, udev_device_get_syspath(node));
	bool is_gone = hotplug_is(node, "remove");
	if (member && is_gone)
		remove_member(input, member);
	struct identity *identity =
		member || is_gone ? NULL : identity_create(node, &input->hub.settings);
	if (identity) {
		offer(input, identity);
		deal(input);
	}
	hub_flush(&input->hub);
}

static void open_devices(struct input *input)
{
	struct error error;
	input->desk = desk_create(input->loop, &input->hub, &error);
	if (!input->desk) {
		log_error("%s", error.message);
		return;
	}
	/* Listening comes first, so that no device slips between the two. */
	int result = hotplug_init(&input->hotplug, input->loop, "udev", "input", on_hotplug, input);
	if (result < 0)
		log_error("input devices plugged in later will be missed: %s; the unit must allow "
		          "AF_NETLINK",
		          strerror(-result));
	struct identities found;
	if (!identity_scan(&found, &input->hub.settings, &error))
		log_error("%s", error.message);
	array_for_each(identity, &found.list)
		offer(input, *identity);
	array_finish(&found.list);
	deal(input);
}

static void close_devices(struct input *input)
{
	list_for_each_safe(struct member, member, &input->members, link)
		remove_member(input, member);
	if (input->desk) {
		desk_destroy(input->desk);
		hotplug_finish(&input->hotplug);
	}
	input->desk = NULL;
	for (size_t i = 0; i < LENGTH(input->injectors); i++)
		source_let_go(&input->injectors[i]);
}

static void deliver(const struct input_report *event, void *data)
{
	struct input *input = data;
	if (!input->hub.settings.shared && event->type < INPUT_EVENT_DEVICE_ADDED) {
		/* An event from a device that another program had grabbed shows that it is free. */
		list_for_each(struct member, member, &input->members, link)
			if (&member->source.identity->device == event->device && !member->grabbed)
				member->grabbed = console_grab(member->fd);
		console_watch(&input->console, event);
	}
	input->listener(event, input->data);
}

struct input *input_create(struct sd_event *loop, const struct input_settings *settings,
                           input_listener *listener, void *data)
{
	struct input *input = xcalloc(1, sizeof(*input));
	input->hub = (struct hub){ .settings = *settings, .listener = deliver, .data = input };
	input->loop = loop;
	input->listener = listener;
	input->data = data;
	list_init(&input->members);
	console_init(&input->console);
	for (int player = 0; player <= INPUT_PLAYERS; player++)
		input->injectors[player] = (struct source){ .hub = &input->hub, .player = player };
	return input;
}

void input_destroy(struct input *input)
{
	if (!input)
		return;
	close_devices(input);
	console_unmute(&input->console);
	hub_finish(&input->hub);
	free(input);
}

void input_acquire(struct input *input)
{
	if (input->acquired)
		return;
	input->acquired = true;
	if (input->hub.settings.disabled)
		return;
	open_devices(input);
	console_unmute(&input->console);
	hub_flush(&input->hub);
}

void input_release(struct input *input)
{
	if (!input->acquired)
		return;
	input->acquired = false;
	if (input->desk && !input->hub.settings.shared)
		console_mute(&input->console);
	close_devices(input);
	hub_flush(&input->hub);
}

void input_each_device(const struct input *input, input_visitor *visit, void *data)
{
	list_for_each(struct member, member, &input->members, link)
		visit(&member->source.identity->device, NULL, data);
}

bool input_inject(struct input *input, const struct input_report *event, struct error *error)
{
	if (!source_inject(input->injectors, event, error))
		return false;
	hub_flush(&input->hub);
	return true;
}
