#ifndef TOOLS_CLI_QUEUE_H
#define TOOLS_CLI_QUEUE_H

#include <sys/types.h>

#include "base/error.h"

/*
 * The order of one user's commands to one socket, while some still run in the background. A place
 * is a lock on one byte of an empty file, at an offset that is the time it was taken. So a process
 * that dies, in whatever way, leaves the queue, and there is nothing to clean up.
 */
struct queue {
	int file;
	/* For a `show`: a second file, in which only those for its output have a place. */
	int shows;
	off_t place;
};

/*
 * Never waits. The place lasts until this process, and any child of it, has ended. `show_output` is
 * NULL unless the command is a `show`.
 */
bool queue_join(struct queue *queue, const char *socket_path, const char *show_output,
                struct error *error);
void queue_wait_for_turn(const struct queue *queue);
/* For the same output. Safe in a signal handler. */
bool queue_has_later_show(const struct queue *queue);

/* For a command that takes no place: waits for those that have one now. */
void queue_wait_until_served(const char *socket_path);

#endif
