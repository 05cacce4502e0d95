#ifndef COMMAND_DISPLAY_H
#define COMMAND_DISPLAY_H

#include "command/server.h"

/* An output as clients know it: a screen with a name, and with a schedule of its own. */
struct display {
	struct list link;
	struct server *server;
	const char *name;
	const char *wanted_connector; /* the settings' `output`, or NULL; borrowed */
	struct screen *screen;
	struct schedule *schedule;
	uint64_t last_show; /* the serial of the latest `show` that was accepted */
	uint64_t frame;     /* the latest, as its event has it */
	int64_t frame_time;
	bool is_off, is_lent;
};

#define display_for_each(item, server) \
	list_for_each(struct display, item, &(server)->displays, link)

/* Adds one to a server that has started. The first is the main one. Borrows `name` and `screen`. */
struct display *display_create(struct server *server, const char *name, struct screen *screen,
                               struct error *error);
void display_destroy(struct display *display);

/* While it waits, the one that its settings name, or "none" if they leave the choice open. */
const char *display_connector(const struct display *display);

/* By its own name or its connector's, in any letter case. A NULL `name` gives the main one. */
struct display *display_find(const struct server *server, const char *name, struct error *error);

void display_set_power(struct display *display, bool on);

/* Gives the display's size to a stage with none of its own, unless an earlier display has it. */
void display_fit_stage(const struct display *display, struct stage *stage);
/* After a commit. */
void displays_scene_changed(struct server *server);

/* Whether to take the controls: nothing is lent, and some real screen is not another master's. */
bool server_has_display(const struct server *server);

#endif
