#ifndef STATE_STATE_H
#define STATE_STATE_H

#include "shell/shell.h"

#define MAX_KEPT_STAGES 32

/*
 * What a restart brings back: the variables, and the requests that made what each screen shows.
 * Without a folder it keeps nothing, but can still return to the settings.
 */
struct state;

/* All of it is borrowed. */
struct state_settings {
	const char *folder; /* may be NULL */
	/* Gives the shell's `stage` setting, or NULL. */
	const char *(*first_stage)(void *data, const struct shell *shell);
	/* Shows what the settings have for it, and with `anew` undoes any change to that. */
	void (*show_first)(void *data, struct shell *shell, bool anew);
	void *data;
	bool has_fault; /* which the main screen must tell of */
};

struct state *state_create(struct server *server, const struct state_settings *settings);
/* Before the shells. Takes NULL. */
void state_destroy(struct state *state);

/* After controls_start. Reads the folder, and gives each screen what it last showed, or else what
 * the settings have. */
void state_start(struct state *state);
/* Writes what is pending, and then ends the event loop. */
void state_stop(struct state *state);
/* For a change that the next request could hide: a stage that is removed, and then built again. */
void state_survey_soon(struct state *state);
/* Forgets all, and returns to the settings. The scene's journal must be empty. */
void state_reset(struct state *state, struct transaction *transaction);

/* Whether the screen has ever shown more than the daemon's own stages. */
bool state_has_shown(const struct state *state, const struct shell *shell);

/* For a method that has taken effect: `params` would have that effect again. */
void state_keep(struct call *call, const char *method, json_t *params);
/* For one that has taken it off, or would have if it had been restored. */
void state_drop_overlay(struct call *call, const char *name);
/* For one that has built `stage` from a file. It is kept for as long as it is in the scene. */
void state_keep_stage(struct call *call, json_t *params, struct stage *stage);
/*
 * For one that has put up `stage` by its name, since only a push or a playlist may have loaded it.
 * `access` reached its file, or is NULL if that has gone.
 */
void state_keep_named_stage(struct call *call, struct stage *stage, struct file_access *access);

#endif
