#ifndef SHELL_QUEUE_H
#define SHELL_QUEUE_H

#include "shell/slide.h"

#define MAX_QUEUED_PUSHES 1024
#define MAX_QUEUED_PUSH_BYTES (16 << 20)

/*
 * The pushes that wait their turn on one screen, by priority and then by arrival. Each is kept as
 * its request, and only the first has its files fetched.
 */
struct push_queue {
	ARRAY(struct queued_push *) waiting;
	size_t bytes;
	uint64_t last_id;
	int64_t due;          /* when one next expires, by the scene's clock; or NEVER */
	struct list arriving; /* requests whose files are still being checked */
	sd_event_source *patience;

	struct transaction fetcher;
	const struct queued_push *fetched; /* whose files that has */
	bool is_fetching, takes;
	struct slide *slide; /* what its latest try has made */
	struct stage *stage; /* a reference, if that try took it */

	/* The first may now be taken, or has turned out bad. */
	void (*ready)(void *data);
	void *data;
};

enum queue_answer {
	QUEUE_READY,
	QUEUE_FETCHING, /* `ready` will be called */
	QUEUE_EMPTY,
};

void push_queue_init(struct push_queue *queue, struct server *server, struct screen *screen,
                     void (*ready)(void *data), void *data);
void push_queue_finish(struct push_queue *queue);

/* These two are for a request's try. */

/* Has later ones wait while it does. Returns whether none is before it. */
bool push_queue_arrive(struct push_queue *queue, struct transaction *transaction);
/*
 * Builds the push with its variables. Gives a reference to its stage, or NULL while it waits. With
 * NULL for `stage`, it only finds out whether that could be done.
 */
bool push_queue_build(struct slide *slide, struct transaction *transaction, struct stage **stage);

/* Fails if it is full. */
bool push_queue_check_room(const struct push_queue *queue, const struct slide *slide,
                           struct error *error);
/* Gives the slide the `ticket` by which events tell of it, and returns its id. */
uint64_t push_queue_admit(struct push_queue *queue, struct slide *slide);
/* Has `ready` called before the next frame, if any waits. */
void push_queue_remind(struct push_queue *queue);
void push_queue_clear(struct push_queue *queue);

/* The rest needs the scene's journal to be empty. */

/* For a slide that has been admitted. `expire` is in milliseconds, or NaN. */
void push_queue_add(struct push_queue *queue, const struct slide *slide,
                    struct transaction *transaction, int priority, double expire);
/* Drops those that have waited too long. */
void push_queue_expire(struct push_queue *queue);
/* Drops those at the front that can no longer be shown. If it is ready, `slide` is the first. */
enum queue_answer push_queue_prepare(struct push_queue *queue);
/* Next: sets its variables, and gives it and a reference to its stage. */
bool push_queue_take(struct push_queue *queue, struct slide **slide, struct stage **stage);

#endif
