#ifndef IPC_OUTBOX_H
#define IPC_OUTBOX_H

#include "base/list.h"

/* Lines that wait to be written to a socket. */
struct outbox {
	struct list chunks;
	size_t queued;  /* bytes */
	size_t longest; /* the longest line since the outbox was last not full */
};

void outbox_init(struct outbox *outbox);
/* Leaves it empty and usable. */
void outbox_finish(struct outbox *outbox);

/* Whether so much waits that no more should be asked for. Lines can still be added. */
bool outbox_is_full(const struct outbox *outbox);

/* Adds `text` and a newline. Fails if far too much waits besides one line of any length. */
bool outbox_add_line(struct outbox *outbox, const char *text, size_t length);

/* The same, and takes over the string `text`. A long one is not copied. */
bool outbox_take_line(struct outbox *outbox, char *text, size_t length);

/* Writes some or all of it without blocking. Fails if the peer will never read it. */
bool outbox_flush(struct outbox *outbox, int socket);

#endif
