#ifndef SERVER_REQUEST_H
#define SERVER_REQUEST_H

#include "server/message.h"
#include "server/method.h"

struct session;

enum request_state {
	REQUEST_READY,
	REQUEST_RETRYING,   /* its transaction waits, and holds up its session */
	REQUEST_WAITING,    /* for a frame or a job, and holds up its session */
	REQUEST_UNANSWERED, /* waits for a frame, and lets its session go on */
	REQUEST_DONE,
};

/* One line from a client, until it is answered: a message, and the transaction that it asks for. */
struct request {
	struct list link;
	struct session *session;
	enum request_state state;
	struct message message;
	const struct method *method;
	struct transaction transaction; /* its `error` is the request's */
	int descriptor;                 /* see its method's `descriptor_key`; or -1 */
	json_t *result;                 /* NULL: {} */

	struct job *job;   /* the one it waits for, if any */
	bool holds_line;   /* a long one, which counts against its connection while it is queued */
	int64_t step_left; /* for a `step`: how far it has yet to go */
	struct screen_waiter waiter;
	/* Once the awaited frame is on screen: sets the result, or waits for more. May be NULL. */
	void (*after_frame)(struct request *request);
};

struct request *request_create(struct session *session);
/* A bad line gives a request too, which is refused in its turn. A long one waits to be read. */
struct request *request_parse(struct session *session, const char *text, size_t length);
void request_destroy(struct request *request);
/* Lets go of a long line, once its request has taken effect. */
void request_release_line(struct request *request);

/* One try, and the answer if that is due. */
void request_run(struct request *request);

/* These end a request that has waited, and let its session go on. */
void request_fail(struct request *request);
/* Takes over `text`, which is NULL if no reply is wanted. */
void request_reply(struct request *request, char *text);

/* For a method: calls `after` once every change so far is on its screen, which may be at once. */
void request_await_frame(struct request *request, void (*after)(struct request *request));

#endif
