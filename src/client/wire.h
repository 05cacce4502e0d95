#ifndef CLIENT_WIRE_H
#define CLIENT_WIRE_H

#include <sys/types.h>

#include "base/array.h"
#include "base/error.h"

#define WIRE_MAX_LINE (4 << 20)
#define WIRE_MAX_DESCRIPTORS 253 /* what one sendmsg can carry */
#define WIRE_NO_DEADLINE INT64_MAX

/* The client's end of the socket: lines and descriptors out, lines in. */
struct wire {
	int socket; /* -1 while closed */
	ARRAY(char) input;
	size_t consumed; /* bytes of `input` already given out */
	size_t searched; /* bytes of `input` already searched for a line's end */
};

enum wire_result {
	WIRE_LINE,
	WIRE_TIMEOUT,
	WIRE_BROKEN,
};

void wire_init(struct wire *wire);
/* Leaves the wire as wire_init does. */
void wire_close(struct wire *wire);
bool wire_connect(struct wire *wire, const char *path, struct error *error);

/* Sends all of `text`. The descriptors travel with its first byte, and stay the caller's. */
bool wire_send(struct wire *wire, const char *text, const int *descriptors, size_t count,
               struct error *error);
/* One sendmsg, on any socket. */
ssize_t wire_send_part(int socket, const char *text, size_t length, const int *descriptors,
                       size_t count);

/* Waits until `deadline` on the monotonic clock. The line is valid until the next call. */
enum wire_result wire_receive(struct wire *wire, int64_t deadline, const char **line,
                              struct error *error);

#endif
