#ifndef CONTROLS_SCHEDULE_RUN_H
#define CONTROLS_SCHEDULE_RUN_H

#include "builder/schedule.h"

#define SCHEDULE_RETRY_SECONDS 5

/*
 * Runs the requests of the rule that holds, one after another. One that lacks a file is tried again
 * later, with those that failed after it. A screen that the last rule switched off comes on again,
 * unless this one says otherwise.
 */
struct schedule_run {
	struct server *server;
	void (*done)(struct schedule_run *run); /* each has had its try */

	ARRAY(struct binding *) requests; /* NULL once it needs no other try */
	size_t next;
	char *origin; /* for the log */
	uint64_t serial;
	bool is_resumed, is_retry, lacks_file;
	struct transaction transaction;
	sd_event_source *timer;
};

void schedule_run_init(struct schedule_run *run, struct server *server,
                       void (*done)(struct schedule_run *run));
void schedule_run_finish(struct schedule_run *run);

/* Whether it has a `show` or a `playlist`. */
bool rule_shows(const struct rule *rule);

/* The rest needs the scene's journal to be empty. */

/*
 * Drops what is left of the last rule. Takes over `origin`. A rule that `is_resumed` after a
 * restart leaves out the requests whose effects the saved state has.
 */
void schedule_run_start(struct schedule_run *run, const struct rule *rule, char *origin,
                        uint64_t serial, bool is_resumed);
/* On the real clock it does this by itself. */
void schedule_run_retry(struct schedule_run *run);

static inline bool schedule_run_is_busy(const struct schedule_run *run)
{
	return run->next < run->requests.count;
}

static inline bool schedule_run_is_done(const struct schedule_run *run)
{
	return !schedule_run_is_busy(run) && !run->lacks_file;
}

#endif
