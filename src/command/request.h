#ifndef COMMAND_REQUEST_H
#define COMMAND_REQUEST_H

#include "command/display.h"
#include "command/files.h"
#include "command/method.h"
#include "command/session.h"

enum rpc_error {
	RPC_PARSE_ERROR = -32700,
	RPC_INVALID_REQUEST = -32600,
	RPC_NO_SUCH_METHOD = -32601,
	RPC_INVALID_PARAMS = -32602,
};

enum request_state {
	REQUEST_READY,
	REQUEST_LOADING,    /* was undone, and runs again when its files are in */
	REQUEST_WAITING,    /* for a frame or an errand, and holds up its session */
	REQUEST_UNANSWERED, /* waits for a frame, and lets its session go on */
	REQUEST_DONE,
};

/*
 * One line from a client, until it is answered. A method is simply tried: if it meets files that
 * are not decoded yet, its changes are undone, and it is tried again once they all are. So every
 * request takes effect whole. What the journal cannot undo is left until no file is loading.
 */
struct request {
	struct list link;
	struct session *session;
	struct server *server;
	uint64_t serial;
	enum request_state state;

	struct errand *errand; /* the one it waits for, if any */
	bool holds_line; /* a long one, which counts against its connection while it is queued */
	json_t *message;
	json_t *id; /* NULL: no reply is wanted */
	json_t *params;
	const struct method *method;
	struct display *display; /* that its "output" names; NULL: the main one */
	struct request_files files;
	struct build_source *source; /* while a stage file is being built */
	bool is_trusted;             /* comes of the daemon's settings, and not of a client */
	bool incomplete; /* this try lacks a stage file, so a failure may only come of that */

	bool is_stepping;  /* a `step` that has begun, */
	int64_t step_left; /* and how far it has yet to go */

	struct screen_waiter waiter;
	struct list *next_display; /* the link of one whose frame is awaited after this, or NULL */
	/*
	 * Makes the answer, or starts an errand, once the awaited frame is on screen. May be NULL.
	 */
	bool (*after_frame)(struct request *request);

	json_t *result;         /* NULL: {} */
	enum rpc_error refusal; /* set if the line is no request at all */
	struct error error;
};

struct request *request_create(struct session *session);
/* A bad line gives a request too, which is refused in its turn. A long one waits to be read. */
struct request *request_parse(struct session *session, const char *text, size_t length);
void request_destroy(struct request *request);
/* Lets go of a long line, once its request has taken effect. */
void request_release_line(struct request *request);

static inline struct display *request_display(const struct request *request)
{
	return request->display ? request->display : display_find(request->server, NULL, NULL);
}

enum try_outcome {
	TRY_DONE,
	TRY_AGAIN, /* when its files are in */
	TRY_REFUSED,
};

/* Commits what `run` changes, or rolls it back. */
enum try_outcome request_try(struct request *request, json_t *params,
                             bool (*run)(struct request *request, json_t *params));
/* One try of a client's request, and its answer if that is due. */
void request_run(struct request *request);
/* The reply as JSON. Takes over `value`. Any thread may call it. */
json_t *reply_create(json_t *id, const char *key, json_t *value);
/* Ends a request that has waited, with its `error`. */
void request_fail(struct request *request);
/* For a method: calls `report` once every change so far is on screen, which may be at once. */
bool request_answer_when_drawn(struct request *request, bool (*report)(struct request *request));
/* For a method: puts off the answer until every change so far is on every screen. */
void request_answer_when_all_drawn(struct request *request);

bool request_is_show(const struct request *request);
bool request_is_decoding_show(const struct request *request);
/*
 * Whether it is a `show` for `display` in which no fault can be seen before its turn. Its stage
 * is looked for only if `scene_is_final`: no request before it could still add one.
 */
bool request_is_sound_show(const struct request *request, const struct display *display,
                           bool scene_is_final);
/* Drops a `show` that is still decoding, and answers it. */
void request_overtake(struct request *request);

#endif
