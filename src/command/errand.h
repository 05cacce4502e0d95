#ifndef COMMAND_ERRAND_H
#define COMMAND_ERRAND_H

#include "asset/workers.h"

/*
 * A request's work that would cost frames, done on a worker thread. The errands of one queue run
 * one at a time, which bounds their memory and leaves workers for files. A session waits for its
 * errand, so the queue serves sessions in turn.
 */
struct errand_queue {
	struct workers *workers;
	struct list waiting;
	struct errand *running;
};

struct errand {
	struct request *request; /* NULL if there is none, or once it has gone */
	/* Optional: on the main thread, when its turn comes, and only if it has a request. */
	void (*begin)(struct errand *errand);
	/* On a worker. It is skipped if the request goes first. */
	void (*run)(struct errand *errand);
	/* On the main thread, once, whatever happens. Frees the errand. */
	void (*end)(struct errand *errand);

	/* The queue's own. */
	struct errand_queue *queue;
	struct task task;
	struct list link;
};

void errand_queue_init(struct errand_queue *queue, struct workers *workers);
/* The queue itself must last until the workers are destroyed. */
void errand_queue_finish(struct errand_queue *queue);

/* It is `request->errand` until it ends. One with no request tidies up, and so goes first. */
void errand_start(struct errand_queue *queue, struct errand *errand);
/* For a request that goes. Takes NULL. */
void errand_abandon(struct errand *errand);

#endif
