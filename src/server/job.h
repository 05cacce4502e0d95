#ifndef SERVER_JOB_H
#define SERVER_JOB_H

#include "asset/workers.h"

/*
 * A request's work that would cost frames, done on a worker thread. The jobs of one queue run
 * one at a time, which bounds their memory and leaves workers for files. A session waits for its
 * job, so the queue serves sessions in turn.
 */
struct job_queue {
	struct workers *workers;
	struct list waiting;
	struct job *running;
};

struct job {
	void *owner; /* NULL if there is none, or once it has gone */
	/* Optional: on the main thread, when its turn comes, and only if it has an owner. */
	void (*begin)(struct job *job);
	/* On a worker. It is skipped if the owner goes first. */
	void (*run)(struct job *job);
	/* On the main thread, once, whatever happens. Frees the job. */
	void (*end)(struct job *job);

	/* The queue's own. */
	struct job_queue *queue;
	struct task task;
	struct list link;
};

void job_queue_init(struct job_queue *queue, struct workers *workers);
/* The queue itself must last until the workers are destroyed. */
void job_queue_finish(struct job_queue *queue);

/* One with no owner tidies up, and so goes first. */
void job_start(struct job_queue *queue, struct job *job);
/* For an owner that goes. Takes NULL. */
void job_abandon(struct job *job);

#endif
