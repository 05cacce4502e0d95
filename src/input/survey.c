#include <errno.h>
#include <libudev.h>
#include <string.h>
#include <unistd.h>

#include "base/array.h"
#include "input/input.h"
#include "input/players.h"

struct survey {
	ARRAY(struct identity *) found;
};

static void take(struct identity *identity, void *data)
{
	struct survey *survey = data;
	*array_push(&survey->found) = identity;
}

static bool check_usable(const struct identity *identity, struct error *fault)
{
	if (!identity_is_wanted(identity))
		return true;
	if (!identity->is_prepared)
		return error_set(fault,
		                 "udev has not seen it; start systemd-udevd, then run udevadm "
		                 "trigger");
	int fd = identity_open(identity, fault);
	if (fd < 0)
		return false;
	close(fd);
	if (identity->device.kind == INPUT_KIND_PAD && !identity->device.player)
		return error_set(fault, "no player is free for it; name it in a player's device "
		                        "setting, or in ignore under [input]");
	return true;
}

bool input_survey(const struct input_settings *settings, input_visitor *visit, void *data,
                  struct error *error)
{
	struct survey survey = { 0 };
	struct udev *udev = udev_new();
	int result = udev ? identity_scan(udev, settings, take, &survey) : -errno;
	udev_unref(udev);

	players_deal(settings, survey.found.items, survey.found.count);
	array_for_each(each, &survey.found) {
		struct error fault;
		visit(&(*each)->device, check_usable(*each, &fault) ? NULL : fault.message, data);
		resource_unref(&(*each)->resource);
	}
	array_finish(&survey.found);
	return result >= 0 || error_set(error, "cannot list input devices: %s", strerror(-result));
}
