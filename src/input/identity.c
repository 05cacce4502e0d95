#include "input/identity.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <grp.h>
#include <libudev.h>
#include <linux/input.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/saved_text.h"
#include "input/kind.h"

#define AROUND_PATTERN " \t\""

static const char *attribute(struct udev_device *device, const char *name)
{
	const char *value = udev_device_get_sysattr_value(device, name);
	return value ? value : "";
}

static bool is_set(struct udev_device *device, const char *property)
{
	const char *value = udev_device_get_property_value(device, property);
	return value && strcmp(value, "0") != 0;
}

static bool has_any(struct udev_device *device, const char *capabilities)
{
	const char *bits = attribute(device, capabilities);
	return bits[strspn(bits, "0 ")];
}

/* A device chooses its own name, and the kernel may cut it inside a character. */
static char *printable_copy(const char *text)
{
	char *copy = xstrdup(text + strspn(text, " "));
	for (char *byte = copy; *byte; byte++)
		if (*byte < ' ' || *byte > '~')
			*byte = '?';
	return text_trim(copy, " "); /* from the end alone, so it can be freed */
}

static long arrival_of(struct udev_device *device)
{
	const char *number = udev_device_get_sysnum(device);
	return number ? strtol(number, NULL, 10) : 0;
}

/* `device` is an inputN, which has the capabilities, and `tagged` has udev's verdicts. */
static struct traits read_traits(struct udev_device *device, struct udev_device *tagged)
{
	return (struct traits){
		.phys = attribute(device, "phys"),
		.keys = attribute(device, "capabilities/key"),
		.bus = strtoul(attribute(device, "id/bustype"), NULL, 16),
		.has_axes = has_any(device, "capabilities/abs"),
		.has_switches = has_any(device, "capabilities/sw"),
		.is_keyboard = is_set(tagged, "ID_INPUT_KEYBOARD"),
		.is_pointer =
			is_set(tagged, "ID_INPUT_MOUSE") || is_set(tagged, "ID_INPUT_TOUCHPAD"),
		.is_touch = is_set(tagged, "ID_INPUT_TOUCHSCREEN"),
		.is_tablet = is_set(tagged, "ID_INPUT_TABLET"),
	};
}

/* Returns a negative errno on failure. Either way, `*all` is the caller's. */
static int enumerate(struct udev_enumerate **all, struct udev *udev, const char *sysname)
{
	*all = udev_enumerate_new(udev);
	if (!*all)
		return -errno;
	udev_enumerate_add_match_subsystem(*all, "input");
	udev_enumerate_add_match_sysname(*all, sysname);
	return udev_enumerate_scan_devices(*all);
}

static int count_earlier_pads(struct udev *udev, const char *phys, long arrival)
{
	struct udev_enumerate *all;
	struct udev_list_entry *entry;
	int count = 0;
	enumerate(&all, udev, "input*");
	udev_list_entry_foreach(entry, all ? udev_enumerate_get_list_entry(all) : NULL) {
		struct udev_device *other =
			udev_device_new_from_syspath(udev, udev_list_entry_get_name(entry));
		if (other && arrival_of(other) < arrival &&
		    strcmp(attribute(other, "phys"), phys) == 0) {
			struct traits traits = read_traits(other, other);
			count += kind_from_traits(&traits) == INPUT_KIND_PAD;
		}
		udev_device_unref(other);
	}
	udev_enumerate_unref(all);
	return count;
}

/*
 * An encoder for two players has two nodes with one phys. The kernel registers them in the order of
 * their reports, so the second is always the same one, and its path ends with "/2".
 */
static char *read_path(struct udev_device *device, const struct identity *identity,
                       const struct traits *traits)
{
	if (traits->bus == BUS_BLUETOOTH) /* whose phys is the adapter's address */
		return printable_copy(attribute(device, "uniq"));
	char *path = printable_copy(traits->phys);
	if (identity->device.kind != INPUT_KIND_PAD || !*path)
		return path;
	int twins =
		count_earlier_pads(udev_device_get_udev(device), traits->phys, identity->arrival);
	char *numbered = twins ? xasprintf("%s/%d", path, twins + 1) : xstrdup(path);
	free(path);
	return numbered;
}

/* Comparing first lets a name with brackets be written as it is. */
static bool matches_text(const char *pattern, const char *text)
{
	return *text &&
	       (strcasecmp(pattern, text) == 0 || fnmatch(pattern, text, FNM_CASEFOLD) == 0);
}

static bool matches_device(const char *pattern, const struct input_device *device)
{
	return matches_text(pattern, device->name) || matches_text(pattern, device->path);
}

bool patterns_match(const char *patterns, const struct input_device *device)
{
	char list[INPUT_PATTERNS_SIZE];
	snprintf(list, sizeof(list), "%s", patterns);
	/* One name may hold commas, as in "Logitech, Inc.". */
	char *rest = text_trim(list, AROUND_PATTERN);
	if (matches_device(rest, device))
		return true;
	while (rest)
		if (matches_device(text_trim(strsep(&rest, ","), AROUND_PATTERN), device))
			return true;
	return false;
}

static bool is_named_by_a_player(const struct input_settings *settings,
                                 const struct input_device *device)
{
	for (int i = 0; i < INPUT_PLAYERS; i++)
		if (patterns_match(settings->players[i].device, device))
			return true;
	return false;
}

static bool is_ignored(struct udev_device *node, const struct input_device *device,
                       const struct input_settings *settings)
{
	const char *seat = udev_device_get_property_value(node, "ID_SEAT");
	bool is_for_libinput = device->kind < INPUT_KIND_PAD;
	return patterns_match(settings->ignore, device) || (seat && strcmp(seat, "seat0") != 0) ||
	       (is_for_libinput && is_set(node, "LIBINPUT_IGNORE_DEVICE"));
}

static void destroy(struct resource *resource)
{
	struct identity *identity = CONTAINER_OF(resource, struct identity, resource);
	free(identity->device.name);
	free(identity->device.node);
	free(identity->device.path);
	free(identity->device.output);
	free(identity->syspath);
	free(identity);
}

struct identity *identity_create(struct udev_device *node, const struct input_settings *settings)
{
	struct udev_device *parent =
		udev_device_get_parent_with_subsystem_devtype(node, "input", NULL);
	const char *file = udev_device_get_devnode(node);
	if (!parent || !file ||
	    strncmp(udev_device_get_sysname(node), "event", strlen("event")) != 0)
		return NULL;

	struct traits traits = read_traits(parent, node);
	const char *output = udev_device_get_property_value(node, "WL_OUTPUT");
	struct identity *identity = xcalloc(1, sizeof(*identity));
	identity->resource = (struct resource){ .references = 1, .destroy = destroy };
	identity->syspath = xstrdup(udev_device_get_syspath(node));
	identity->arrival = arrival_of(parent);
	identity->has_port = *traits.phys && traits.bus != BUS_BLUETOOTH;
	identity->is_prepared = udev_device_get_is_initialized(node) > 0;

	struct input_device *device = &identity->device;
	device->name = printable_copy(attribute(parent, "name"));
	device->node = printable_copy(file);
	device->output = output ? printable_copy(output) : NULL;
	device->kind = kind_from_traits(&traits);
	device->path = read_path(parent, identity, &traits);
	if (traits.bus == BUS_CEC && is_named_by_a_player(settings, device))
		device->kind = INPUT_KIND_KEYBOARD;
	if (identity_is_wanted(identity) &&
	    (settings->disabled || is_ignored(node, device, settings)))
		device->kind = INPUT_KIND_IGNORED;
	return identity;
}

bool identity_scan(struct identities *found, const struct input_settings *settings,
                   struct error *error)
{
	*found = (struct identities){ 0 };
	struct udev *udev = udev_new();
	struct udev_enumerate *all;
	struct udev_list_entry *entry;
	int result = enumerate(&all, udev, "event*");
	udev_list_entry_foreach(entry, all ? udev_enumerate_get_list_entry(all) : NULL) {
		struct udev_device *node =
			udev_device_new_from_syspath(udev, udev_list_entry_get_name(entry));
		struct identity *identity = node ? identity_create(node, settings) : NULL;
		if (identity)
			*array_push(&found->list) = identity;
		udev_device_unref(node);
	}
	udev_enumerate_unref(all);
	udev_unref(udev);
	return result >= 0 || error_set(error, "cannot list input devices: %s", strerror(-result));
}

int identity_open(const struct identity *identity, struct error *error)
{
	const char *node = identity->device.node;
	int fd = open(node, O_RDWR | O_NONBLOCK | O_CLOEXEC);
	if (fd >= 0)
		return fd;
	int cause = errno;
	struct stat file;
	struct group *group =
		stat(node, &file) == 0 && file.st_gid != 0 ? getgrgid(file.st_gid) : NULL;
	if (cause == EACCES && group)
		error_format(error, "cannot open %s: %s; add this user to the group %s", node,
		             strerror(cause), group->gr_name);
	else if (cause == EACCES)
		error_format(error,
		             "cannot open %s: %s; a udev rule must give it to the group input",
		             node, strerror(cause));
	else if (cause == EPERM)
		error_format(error, "cannot open %s: %s; the unit needs DeviceAllow=char-input rw",
		             node, strerror(cause));
	else
		error_format(error, "cannot open %s: %s", node, strerror(cause));
	return -1;
}
