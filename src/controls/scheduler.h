#ifndef CONTROLS_SCHEDULER_H
#define CONTROLS_SCHEDULER_H

#include "controls/local_time.h"
#include "controls/schedule_run.h"
#include "server/follower.h"

/* Keeps the daemon's one schedule in force, and follows its file. */
struct scheduler {
	struct server *server;
	struct local_time *time;
	const char *setting; /* the settings' file, or NULL */

	struct schedule *schedule; /* NULL if there is none */
	uint64_t serial;           /* of the request that set it */
	size_t rule;               /* that holds */
	bool switches;             /* when the time is due; or else it only looks further ahead */
	struct schedule_run run;
	struct list waiters;
	json_t *last_mark; /* from before a restart, until a rule has run; or NULL */

	struct follower file;
	struct schedule *saved; /* that the latest try has read */
	sd_event_source *timer; /* while the settings' file has never been read */
	bool is_reading, is_retry;
};

/* It has no schedule until scheduler_reset. Borrows `setting`. */
void scheduler_init(struct scheduler *scheduler, struct local_time *time, const char *setting);
void scheduler_finish(struct scheduler *scheduler);

/* What the `schedule` method answers. */
json_t *scheduler_to_json(const struct scheduler *scheduler);
/*
 * Tells which rule has run, or is NULL. If that one has held ever since, `last_mark` keeps it from
 * undoing what was changed by hand.
 */
json_t *scheduler_mark(const struct scheduler *scheduler);
/* Blocks the transaction if a rule's requests are still to run. */
void scheduler_await(struct scheduler *scheduler, struct transaction *transaction);

/* The rest needs the scene's journal to be empty. */

/* Takes over what `transaction` has read, from the file at `path` unless that is NULL. */
void scheduler_set(struct scheduler *scheduler, struct schedule *schedule, const char *path,
                   struct transaction *transaction);
/* Runs a rule that was resumed after all, if it shows anything. */
void scheduler_show_rule(struct scheduler *scheduler);
/* Ends it, and starts the settings' schedule if there is one. */
void scheduler_reset(struct scheduler *scheduler);

#endif
