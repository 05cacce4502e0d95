#include "input/input.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/list.h"
#include "base/log.h"
#include "hotplug/hotplug.h"
#include "input/console.h"
#include "input/libinput.h"
#include "input/mute.h"
#include "input/pad.h"
#include "input/players.h"

/* A device that is open. */
struct handle {
	struct list link;
	struct source source;
	int fd;
	bool grabbed, announced;
	/* One of the two reads it. */
	struct pad *pad;
	struct libinput_device *in_libinput;
};

struct input {
	struct input_queue queue;
	struct sd_event *loop;
	input_listener *listener;
	void *data;
	struct console console;
	struct mute mute;
	struct source injectors[1 + INPUT_PLAYERS]; /* by player */
	bool acquired;

	/* Only while the machine's devices are ours. */
	struct libinput_reader *libinput;
	struct hotplug hotplug;
	struct list handles;
};

static struct handle *find_handle(struct input *input, const char *syspath)
{
	list_for_each(struct handle, handle, &input->handles, link)
		if (strcmp(handle->source.identity->syspath, syspath) == 0)
			return handle;
	return NULL;
}

static void remove_handle(struct input *input, struct handle *handle)
{
	libinput_reader_remove(input->libinput, handle->in_libinput);
	pad_destroy(handle->pad);
	if (handle->grabbed)
		console_ungrab(handle->fd);
	if (handle->fd >= 0)
		close(handle->fd);
	source_release_all(&handle->source);
	if (handle->announced)
		source_emit(&handle->source,
		            (struct input_report){ .type = INPUT_EVENT_DEVICE_REMOVED });
	resource_unref(&handle->source.identity->resource);
	list_remove(&handle->link);
	free(handle);
}

static bool open_handle(struct input *input, struct handle *handle, struct error *error)
{
	const struct identity *identity = handle->source.identity;
	handle->fd = identity_open(identity, error);
	if (handle->fd < 0)
		return false;
	if (!input->queue.settings.shared) {
		handle->grabbed = console_grab(handle->fd);
		if (!handle->grabbed && errno == EBUSY)
			log_info("\"%s\" is silent until another program lets go of it",
			         identity->device.name);
	}
	if (identity->device.kind == INPUT_KIND_PAD || identity->device.kind == INPUT_KIND_GPIO)
		handle->pad = pad_create(input->loop, handle->fd, &handle->source, error);
	else
		handle->in_libinput =
			libinput_reader_add(input->libinput, handle->fd, &handle->source, error);
	return handle->pad || handle->in_libinput;
}

/* Takes the reference. A device that udev has not prepared yet comes again when it has. */
static void add_device(struct input *input, struct identity *identity)
{
	if (!identity->is_prepared || !identity_is_wanted(identity) ||
	    find_handle(input, identity->syspath)) {
		resource_unref(&identity->resource);
		return;
	}
	struct handle *handle = xcalloc(1, sizeof(*handle));
	handle->source = (struct source){ .queue = &input->queue, .identity = identity };
	list_append(&input->handles, &handle->link);
	struct error error;
	if (open_handle(input, handle, &error))
		return;
	if (access(identity->syspath, F_OK) == 0) /* or it has simply gone again */
		log_error("input device \"%s\": %s", identity->device.name, error.message);
	remove_handle(input, handle);
}

static void announce(struct handle *handle)
{
	struct source *source = &handle->source;
	const struct input_device *device = &source->identity->device;
	if (handle->announced && source->player == device->player)
		return;
	source_release_all(source);
	source->player = device->player;
	source_emit(source, (struct input_report){
				    .type = handle->announced ? INPUT_EVENT_DEVICE_CHANGED
	                                                      : INPUT_EVENT_DEVICE_ADDED,
				    .player = device->player,
			    });
	handle->announced = true;
	if (device->kind == INPUT_KIND_PAD && device->player)
		log_info("player %d has \"%s\" at %s", device->player, device->name,
		         *device->path ? device->path : device->node);
	else if (device->kind == INPUT_KIND_PAD)
		log_info("no player is free for \"%s\"", device->name);
}

/* Only an arrival assigns anew, and only of a pad for pads: nobody moves because another left. */
static void assign_players(struct input *input)
{
	bool arrived[INPUT_KIND_OTHER + 1] = { 0 };
	list_for_each(struct handle, handle, &input->handles, link)
		arrived[handle->source.identity->device.kind] |= !handle->announced;

	ARRAY(struct identity *) all = { 0 };
	list_for_each(struct handle, handle, &input->handles, link)
		if (arrived[handle->source.identity->device.kind])
			*array_push(&all) = handle->source.identity;
	players_assign(&input->queue.settings, all.items, all.count);
	array_finish(&all);

	list_for_each(struct handle, handle, &input->handles, link)
		announce(handle);
}

static void on_hotplug(void *data, struct udev_device *node)
{
	struct input *input = data;
	if (!node)
		return;
	struct handle *handle = find_handle(input, udev_device_get_syspath(node));
	bool is_gone = hotplug_is(node, "remove");
	if (handle && is_gone)
		remove_handle(input, handle);
	struct identity *identity =
		handle || is_gone ? NULL : identity_create(node, &input->queue.settings);
	if (identity) {
		add_device(input, identity);
		assign_players(input);
	}
	input_queue_flush(&input->queue);
}

static void open_devices(struct input *input)
{
	struct error error;
	input->libinput = libinput_reader_create(input->loop, &input->queue, &error);
	if (!input->libinput) {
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
	if (!identity_scan(&found, &input->queue.settings, &error))
		log_error("%s", error.message);
	array_for_each(identity, &found.list)
		add_device(input, *identity);
	array_finish(&found.list);
	assign_players(input);
}

static void close_devices(struct input *input)
{
	list_for_each_safe(struct handle, handle, &input->handles, link)
		remove_handle(input, handle);
	if (input->libinput) {
		libinput_reader_destroy(input->libinput);
		hotplug_finish(&input->hotplug);
	}
	input->libinput = NULL;
	for (size_t i = 0; i < LENGTH(input->injectors); i++)
		source_release_all(&input->injectors[i]);
}

static void deliver(const struct input_report *event, void *data)
{
	struct input *input = data;
	if (!input->queue.settings.shared && event->type < INPUT_EVENT_DEVICE_ADDED) {
		/* An event from a device that another program had grabbed shows that it is free. */
		list_for_each(struct handle, handle, &input->handles, link)
			if (&handle->source.identity->device == event->device && !handle->grabbed)
				handle->grabbed = console_grab(handle->fd);
		console_watch(&input->console, event);
	}
	input->listener(event, input->data);
}

struct input *input_create(struct sd_event *loop, const struct input_settings *settings,
                           input_listener *listener, void *data)
{
	struct input *input = xcalloc(1, sizeof(*input));
	input->queue =
		(struct input_queue){ .settings = *settings, .listener = deliver, .data = input };
	input->loop = loop;
	input->listener = listener;
	input->data = data;
	list_init(&input->handles);
	console_init(&input->console);
	for (int player = 0; player <= INPUT_PLAYERS; player++)
		input->injectors[player] =
			(struct source){ .queue = &input->queue, .player = player };
	return input;
}

void input_destroy(struct input *input)
{
	if (!input)
		return;
	close_devices(input);
	mute_end(&input->mute);
	input_queue_finish(&input->queue);
	free(input);
}

void input_await(struct input *input)
{
	const struct input_settings *settings = &input->queue.settings;
	if (!settings->disabled && !settings->shared && !input->console.stops_on_ctrl_c)
		mute_own_console(&input->mute);
}

void input_grab(struct input *input)
{
	if (input->acquired)
		return;
	input->acquired = true;
	if (input->queue.settings.disabled)
		return;
	open_devices(input);
	mute_end(&input->mute);
}

void input_acquire(struct input *input)
{
	input_grab(input);
	input_queue_flush(&input->queue);
}

static bool has_grabs(const struct input *input)
{
	return input->libinput && !input->queue.settings.shared;
}

void input_release(struct input *input)
{
	if (!input->acquired)
		return;
	input->acquired = false;
	if (has_grabs(input))
		mute_own_console(&input->mute);
	close_devices(input);
	input_queue_flush(&input->queue);
}

void input_lend(struct input *input)
{
	if (has_grabs(input) && !list_is_empty(&input->handles))
		mute_any_console(&input->mute);
	input_release(input);
}

void input_each_device(const struct input *input, input_visitor *visit, void *data)
{
	list_for_each(struct handle, handle, &input->handles, link)
		visit(&handle->source.identity->device, NULL, data);
}

void input_each_held(const struct input *input, input_listener *visit, void *data)
{
	list_for_each(struct handle, handle, &input->handles, link)
		source_each_held(&handle->source, visit, data);
	for (size_t i = 0; i < LENGTH(input->injectors); i++)
		source_each_held(&input->injectors[i], visit, data);
}

bool input_inject(struct input *input, const struct input_report *event, struct error *error)
{
	if (!source_inject(input->injectors, event, error))
		return false;
	input_queue_flush(&input->queue);
	return true;
}
