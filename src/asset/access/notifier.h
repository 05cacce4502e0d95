#ifndef ASSET_ACCESS_NOTIFIER_H
#define ASSET_ACCESS_NOTIFIER_H

#include <jansson.h>
#include <systemd/sd-event.h>

#include "base/list.h"

/*
 * The daemon's one inotify instance. sd-event has its own, but that looks paths up on the loop's
 * thread, which a dead mount would stop.
 *
 * A mark is a name in a watched folder, as "WATCH/NAME", or the folder itself, as "WATCH/".
 */
struct notifier;

struct notifier_listener {
	struct list link; /* must be initialised */
	json_t *marks;    /* a set */
	/* `is_whole`: a file has been closed or moved into place. */
	void (*changed)(struct notifier_listener *listener, bool is_whole);
};

struct notifier *notifier_create(sd_event *loop);
void notifier_destroy(struct notifier *notifier);

/* For notifier_trace. It is made on first use; if that fails, the result is a negative errno. */
int notifier_descriptor(struct notifier *notifier);

/*
 * On a worker: adds marks for all that decides where the absolute `path` leads, which is each
 * folder and link on the way, and the last name or the first that is missing. Returns 0, or an
 * errno if some of it cannot be watched. The marks must then be listened to or dropped.
 */
int notifier_trace(int descriptor, const char *path, json_t *marks);

/*
 * Takes over `marks` in place of the listener's own; NULL ends the listening. Returns whether any
 * is new. Nobody has listened to such a mark since it was traced, so trace again to be sure of it.
 */
bool notifier_listen(struct notifier *notifier, struct notifier_listener *listener, json_t *marks);
/* Takes over `marks`, which may be NULL. */
void notifier_drop(struct notifier *notifier, json_t *marks);

#endif
