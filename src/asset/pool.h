#ifndef ASSET_POOL_H
#define ASSET_POOL_H

#include <stdatomic.h>
#include <systemd/sd-event.h>

#include "base/error.h"
#include "base/list.h"

/* Threads that run tasks for the event loop's thread, which makes all the calls below. */
struct pool;

struct task {
	/* On a worker. It is skipped if the task is cancelled first. */
	void (*run)(struct task *task);
	/* From the event loop or pool_destroy, once for each submission, even a cancelled one. */
	void (*finish)(struct task *task);
	/* Owners take turns, so one with many tasks holds up the others by only one. */
	const void *owner;
	/* Slow tasks never take the last worker, so they cannot hold up quick ones. */
	bool slow;
	atomic_bool cancelled; /* for `run` to poll */

	/* The pool's own. */
	bool queued;
	struct list link;
};

struct pool *pool_create(sd_event *loop, struct error *error);
/* Every task must have finished or been cancelled. Waits for those that are running. */
void pool_destroy(struct pool *pool);

void pool_submit(struct pool *pool, struct task *task);
void pool_cancel(struct pool *pool, struct task *task);

#endif
