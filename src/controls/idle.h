#ifndef CONTROLS_IDLE_H
#define CONTROLS_IDLE_H

#include "controls/actions.h"
#include "controls/settings.h"

/* Notices when nobody is there, by the scene's clock, and when somebody is back. */
struct idle {
	struct actions *actions;
	struct idle_settings settings;
	sd_event_source *timer;
	int64_t last_input;
	bool is_idle, is_blank, is_paused;
	ARRAY(struct shell *) blanked;
};

/* Needs idle_finish even if it fails. */
bool idle_init(struct idle *idle, struct actions *actions, const struct idle_settings *settings,
               struct error *error);
void idle_finish(struct idle *idle);

/* Returns whether that woke it. */
bool idle_note_input(struct idle *idle);
/* For while the input goes to another program. Pausing wakes, and the time starts again after. */
void idle_set_paused(struct idle *idle, bool paused);

/* For the manual clock: how far it may move before idle_update has something to do, or NEVER. */
int64_t idle_time_left(const struct idle *idle);
void idle_update(struct idle *idle);

#endif
