#ifndef CLIENT_INBOX_H
#define CLIENT_INBOX_H

#include <jansson.h>

#include "base/error.h"
#include "base/list.h"
#include "scanstage/client.h"

struct reply {
	struct list link;
	json_int_t id;
	scanstage_reply_handler *handler; /* NULL if a blocking call waits for it */
	void *data;
	uint64_t serial;
	enum scanstage_status status;
	char *text; /* the result or the message; NULL until it comes */
};

/* What the daemon has sent and the program has not yet taken, and the replies still to come. */
struct inbox {
	struct list waiting, answered; /* struct reply */
	json_int_t last_read_id;       /* the highest that has been answered */
	struct list events;
	size_t event_count;
	uint64_t last_serial; /* orders replies and events with each other */
	scanstage_event_handler *event_handler;
	void *event_data;
	/* Optional: sees each event as it comes, and returns whether it is to be dropped. */
	bool (*filter)(void *data, const json_t *event);
	void *filter_data;
};

void inbox_init(struct inbox *inbox);
/* Runs no handler. */
void inbox_finish(struct inbox *inbox);

/* A reply without a handler is the caller's to destroy, once it has its text. */
struct reply *inbox_expect(struct inbox *inbox, json_int_t id, scanstage_reply_handler *handler,
                           void *data);
void reply_destroy(struct reply *reply);

/* Takes in one line from the daemon. Fails if it is not JSON-RPC, or ends the connection. */
bool inbox_add(struct inbox *inbox, const char *line, struct error *error);
/* Answers every waiting request with SCANSTAGE_UNREACHABLE. */
void inbox_fail_waiting(struct inbox *inbox, const char *message);

/* The oldest event as text to free(), or NULL. */
char *inbox_take_event(struct inbox *inbox);
void inbox_drop_events(struct inbox *inbox);

bool inbox_has_work(const struct inbox *inbox);
/* What comes in while the handlers run is left for the next time. */
void inbox_run_handlers(struct inbox *inbox);

#endif
