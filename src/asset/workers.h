#ifndef ASSET_WORKERS_H
#define ASSET_WORKERS_H

#include <stdatomic.h>
#include <systemd/sd-event.h>

#include "base/error.h"
#include "base/list.h"
#include "base/memory.h"

/*
 * Threads that run tasks for the event loop's thread, which makes all the calls below. One that is
 * stuck in a task is replaced, and what that task's owner has queued waits for it.
 */
struct workers;

struct task {
	/* On a worker. It is skipped if the task is cancelled first. */
	void (*run)(struct task *task);
	/* From the event loop or workers_destroy: once for each submission, cancelled or not. */
	void (*finish)(struct task *task);
	/* Owners take turns, so one with many tasks holds up the others by only one. */
	const void *owner;
	/*
	 * For `run` to reserve with. If that is refused, `run` fails and leaves nothing behind. It
	 * is run again when there is room, and only finishes so if no other task could make any.
	 */
	struct memory_claim claim;
	/* Slow tasks never take the last worker, so they cannot hold up quick ones. */
	bool slow;
	atomic_bool cancelled; /* for `run` to poll */

	/* The workers' own. */
	bool queued;
	size_t lacked; /* the memory that its last run wanted in vain */
	struct list link;
};

struct workers *workers_create(sd_event *loop, struct error *error);
/*
 * Waits for the tasks that are running, and skips the others. Call it last: only the end of the
 * process stops a worker that is stuck, so then it exits.
 */
void workers_destroy(struct workers *workers);

void workers_submit(struct workers *workers, struct task *task);
void workers_cancel(struct workers *workers, struct task *task);

#endif
