/*
 * Plugs a device in for as long as standard input stays open.
 *
 *     uinput NAME PHYS BTN_SOUTH ABS_X:0:255 INPUT_PROP_DIRECT ...
 *
 * Each line of input, such as "ABS_X=0 BTN_SOUTH=1", is sent as one report.
 */
#include <err.h>
#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <linux/uinput.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

static int next_number(char **text)
{
	const char *number = strsep(text, ":");
	return number ? (int)strtol(number, NULL, 10) : 0;
}

static int type_of(const char *name)
{
	int type = libevdev_event_type_from_code_name(name);
	if (type < 0)
		errx(1, "unknown code %s", name);
	return type;
}

static void enable(struct libevdev *device, char *ability)
{
	const char *name = strsep(&ability, ":");
	int property = libevdev_property_from_name(name);
	if (property >= 0) {
		libevdev_enable_property(device, property);
		return;
	}
	struct input_absinfo range = { 0 };
	range.minimum = next_number(&ability);
	range.maximum = next_number(&ability);
	int type = type_of(name);
	libevdev_enable_event_code(device, type, libevdev_event_code_from_code_name(name),
	                           type == EV_ABS ? &range : NULL);
}

static void send_report(struct libevdev_uinput *plugged, char *line)
{
	for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n")) {
		const char *name = strsep(&word, "=");
		libevdev_uinput_write_event(plugged, type_of(name),
		                            libevdev_event_code_from_code_name(name),
		                            next_number(&word));
	}
	libevdev_uinput_write_event(plugged, EV_SYN, SYN_REPORT, 0);
}

int main(int argc, char **argv)
{
	if (argc < 4)
		errx(1, "usage: uinput NAME PHYS ABILITY...");
	struct libevdev *device = libevdev_new();
	libevdev_set_name(device, argv[1]);
	for (int i = 3; i < argc; i++)
		enable(device, argv[i]);

	struct libevdev_uinput *plugged;
	int fd = open("/dev/uinput", O_RDWR);
	if (fd < 0 || ioctl(fd, UI_SET_PHYS, argv[2]) < 0 ||
	    libevdev_uinput_create_from_device(device, fd, &plugged) < 0)
		err(1, "/dev/uinput");
	for (char line[1024]; fgets(line, sizeof(line), stdin);)
		send_report(plugged, line);
	libevdev_uinput_destroy(plugged);
	libevdev_free(device);
	return 0;
}
