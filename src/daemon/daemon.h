#ifndef DAEMON_DAEMON_H
#define DAEMON_DAEMON_H

#include "daemon/effects_setting.h"
#include "daemon/service.h"
#include "daemon/settings.h"
#include "server/server.h"

/* All the parts, wired together. Starts as zeroes, with the server's `loop` and `asset_folder`. */
struct daemon {
	struct scene scene;
	struct scene_clock clock;
	struct server server;
	struct passed_files passed;
	const struct settings *settings;
	char *socket_path; /* owned; NULL if it does not listen */
	struct startup *startups[MAX_OUTPUTS], *overlays[MAX_OUTPUTS];
	struct effects_setting *effects[MAX_OUTPUTS];
};

/*
 * Borrows `settings`. It has screens then, but no clients. If the server has controls already, they
 * take the devices along with the main screen's card. Needs daemon_finish even if it fails.
 */
bool daemon_init(struct daemon *daemon, const struct settings *settings, struct error *error);
void daemon_finish(struct daemon *daemon);

#endif
