#ifndef IPC_INBOX_H
#define IPC_INBOX_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/array.h"

/*
 * Cuts what a socket receives into lines. Empty when zeroed.
 *
 * The kernel ends a read with the message that carries descriptors, but joins earlier messages to
 * its front. Nothing says where that message began, so descriptors are offered, in order, to every
 * line that their read overlaps.
 */
struct inbox {
	char *bytes;
	size_t capacity;
	size_t start, scanned, end; /* from `start` to `scanned` there is no newline */
	uint64_t origin;            /* where bytes[0] lies in the stream */
	bool skipping;              /* the rest of a line that was too long */
	uint64_t lost_until;        /* where the last read that lost its descriptors ended */
	bool has_lost;              /* such a read overlaps the current line */
	ARRAY(struct inbox_descriptor {
		int descriptor;
		uint64_t expiry; /* where its read ended in the stream */
	})
	descriptors;
};

struct inbox_line {
	const char *text;
	size_t length;
};

enum inbox_result {
	INBOX_NOTHING, /* a blank, skipped or unfinished line */
	INBOX_LINE,
	INBOX_TOO_LONG,
};

void inbox_finish(struct inbox *inbox);

/* Whether all that was received has been looked at. */
static inline bool inbox_is_drained(const struct inbox *inbox)
{
	return inbox->scanned == inbox->end;
}

/* Reads once into a drained inbox, without blocking. Returns what recvmsg does. */
ssize_t inbox_receive(struct inbox *inbox, int socket);

/* Steps over one line of an inbox that is not drained. It is valid until inbox_release. */
enum inbox_result inbox_next(struct inbox *inbox, struct inbox_line *line);
bool inbox_take_descriptors(struct inbox *inbox, int *descriptors, size_t count);
/* Hands over the memory that the current line lies in, and goes on in new memory. */
void *inbox_give_line(struct inbox *inbox);
/* Follows each inbox_next: gives up the descriptors and memory that later lines cannot need. */
void inbox_release(struct inbox *inbox);

/* Whether a drained inbox holds the beginning of a line that is not blank. */
bool inbox_has_unfinished_line(const struct inbox *inbox);

#endif
