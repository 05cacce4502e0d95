#ifndef DAEMON_SCREENS_H
#define DAEMON_SCREENS_H

#include "command/startup.h"
#include "daemon/settings.h"

/* A screen for each output of the settings, and what loads its first stage. Starts as zeroes. */
struct screens {
	struct screen_group *group;
	struct screen *screens[MAX_OUTPUTS];
	struct startup *startups[MAX_OUTPUTS];
};

/* Gives a server that has started its displays. Needs both calls below even if it fails. */
bool screens_init(struct screens *screens, struct server *server, const struct settings *settings,
                  struct error *error);
/* Before server_stop. */
void screens_stop_loading(struct screens *screens);
/* After server_stop. */
void screens_finish(struct screens *screens);

/* The built-in screen, for an output with no stage, names `socket`. */
bool screens_show_first_stages(struct screens *screens, struct server *server,
                               const struct settings *settings, const char *socket,
                               struct error *error);

/* Where a file that the command line names starts. The caller frees it. */
char *folder_for(const char *file, struct error *error);

#endif
