#ifndef STATE_STATE_TYPES_H
#define STATE_STATE_TYPES_H

/* What state.c, keep.c and survey.c share. */

#include "controls/controls.h"
#include "state/restore.h"
#include "state/saver.h"
#include "state/state.h"

struct state {
	struct server *server;
	struct state_settings settings;
	struct list records; /* oldest first */
	/* By name, even if it is gone: its `stage` setting, `has_shown`, and the name of the
	 * settings' `overlay`. */
	json_t *outputs;
	json_t *schedule; /* its `file` setting */
	uint64_t variables_version, rule_serial;
	bool has_new_stage;
	sd_event_source *surveyor, *survey_timer;
	int64_t surveyed_at;
	int close_surveys;  /* in a row */
	struct saver saver; /* with no store if nothing is kept */
	struct restore restore;
};

static inline struct scheduler *scheduler_of(const struct state *state)
{
	return &state->server->controls->scheduler;
}

/* Its member of `outputs`. */
json_t *state_output(const struct state *state, const struct shell *shell);
void state_mark_shown(struct state *state, const struct shell *shell);

void state_note(struct state *state, enum change change);
bool state_keeps_stage(const struct state *state, const struct stage *stage);
void state_drop(struct state *state, struct record *record);
/* Has the files of all that came through a file server copied again, or with NULL through any. */
void state_recopy(struct state *state, const struct file_client *client);

void state_survey(struct state *state);
/* Has that done after each event, or now and then in a stream of them. */
void state_start_surveying(struct state *state);

#endif
