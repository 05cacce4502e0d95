#ifndef CLIENT_WIRE_H
#define CLIENT_WIRE_H

#include <sys/types.h>

#include "base/array.h"
#include "base/error.h"
#include "base/list.h"

#define WIRE_MAX_DESCRIPTORS 253 /* what one sendmsg can carry */
#define WIRE_NO_DEADLINE INT64_MAX

/* The client's end of the socket: lines and descriptors out, lines in. */
struct wire {
	int socket; /* -1 while closed */
	ARRAY(char) input;
	size_t consumed;    /* bytes of `input` already given out */
	size_t searched;    /* bytes of `input` already searched for a line's end */
	struct list output; /* struct outgoing, which the socket had no room for */
	size_t unsent;      /* bytes in `output` */
};

enum wire_result {
	WIRE_OK,
	WIRE_EMPTY,
	WIRE_BROKEN,
};

void wire_init(struct wire *wire);
/* Leaves the wire as wire_init does. */
void wire_close(struct wire *wire);
/* `patience`, at least a microsecond, is how long to wait for room in the daemon's backlog. */
bool wire_connect(struct wire *wire, const char *path, int64_t patience, struct error *error);

/* One sendmsg, on any socket. The descriptors stay the caller's. */
ssize_t wire_send_part(int socket, const char *text, size_t length, const int *descriptors,
                       size_t count, int flags);

/* These three never block. */

/* Takes `text` and the descriptors, for wire_flush to send. */
void wire_queue(struct wire *wire, char *text, const int *descriptors, size_t count);
/* Sends as much of the queue as the socket has room for. */
bool wire_flush(struct wire *wire, struct error *error);
/* Drops the queue and hangs up, but keeps the descriptor, which is then always ready. */
void wire_hang_up(struct wire *wire);

/* Waits until there is input, or room for the queue. Returns false at `deadline`. */
bool wire_wait(struct wire *wire, int64_t deadline);
/* Reads once, and does not block: WIRE_EMPTY if nothing was there. */
enum wire_result wire_read(struct wire *wire, struct error *error);
/* The next whole line that has been read, or NULL. It is valid until the next read. */
const char *wire_take_line(struct wire *wire);

#endif
