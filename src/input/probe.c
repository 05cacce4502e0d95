#include <unistd.h>

#include "input/input.h"
#include "input/players.h"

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

bool input_probe(const struct input_settings *settings, input_visitor *visit, void *data,
                 struct error *error)
{
	struct identities found;
	bool ok = identity_scan(&found, settings, error);

	players_assign(settings, found.list.items, found.list.count);
	array_for_each(each, &found.list) {
		struct error fault;
		visit(&(*each)->device, check_usable(*each, &fault) ? NULL : fault.message, data);
		resource_unref(&(*each)->resource);
	}
	array_finish(&found.list);
	return ok;
}
