#ifndef TOOLS_CONNECTION_H
#define TOOLS_CONNECTION_H

#include <jansson.h>

#include "base/error.h"
#include "scanstage/client.h"
#include "tools/status.h"

#define NO_DEADLINE INT64_MAX

/*
 * A libscanstage client that takes and gives Jansson's values, one request at a time. Its waits end
 * at a deadline on the monotonic clock, or once `interrupt` can be read.
 */
struct connection {
	struct scanstage *client;
	int interrupt; /* the owner's descriptor, or -1 */
	bool is_interrupted;
	/* Of what was done last. It is SCANSTAGE_TIMEOUT for as long as an answer is due. */
	enum scanstage_status status;
	struct error error;
	/* These last until the next request. */
	json_t *result;
	uint8_t *data; /* a screenshot's, decoded, or NULL; `result` lacks its text */
	size_t data_size;
	bool expects_picture;
};

/* Does not connect. A NULL `socket_path` is the usual socket. */
void connection_init(struct connection *connection, const char *socket_path);
void connection_finish(struct connection *connection);
bool connection_open(struct connection *connection);

/* Records what a call of the library returned, and says whether it went well. */
bool connection_check(struct connection *connection, enum scanstage_status status);
enum exit_status connection_exit_status(const struct connection *connection);

/* Takes `params`, which may be NULL. */
void connection_send(struct connection *connection, const char *method, json_t *params);
/* Waits for the socket once, and runs the handlers. False at the deadline or on an interrupt. */
bool connection_dispatch(struct connection *connection, int64_t deadline);
/* Dispatches until the answer has come. Returns the `result`, or NULL. */
json_t *connection_wait(struct connection *connection, int64_t deadline);
/* Sends, and waits. */
json_t *connection_call(struct connection *connection, const char *method, json_t *params,
                        int64_t deadline);

#endif
