/* Between lines of text and JSON-RPC. Any thread may call these. */
#ifndef SERVER_MESSAGE_H
#define SERVER_MESSAGE_H

#include <jansson.h>

#include "base/memory.h"

enum rpc_error {
	RPC_PARSE_ERROR = -32700,
	RPC_INVALID_REQUEST = -32600,
	RPC_NO_SUCH_METHOD = -32601,
	RPC_INVALID_PARAMS = -32602,
};

struct message {
	json_t *json; /* the caller's to release; the next three point into it */
	json_t *id;   /* NULL: no reply is wanted */
	const char *method;
	json_t *params;
	enum rpc_error refusal; /* set if the line is no request at all */
};

/* Sets `error` along with a refusal. */
void message_parse(struct message *message, const char *text, size_t length,
                   struct memory_claim *claim, struct error *error);
/* Checks the keys around a call: `method`, `params` and, on a line of its own, JSON-RPC's. */
bool call_check_envelope(json_t *call, bool is_line, struct error *error);

/* These give text to send and free. They take over `result`, where NULL is {}, and `params`. */
char *message_format_result(const json_t *id, json_t *result);
char *message_format_error(const json_t *id, enum rpc_error code, const char *cause);
char *message_format_event(const char *name, json_t *params);

#endif
