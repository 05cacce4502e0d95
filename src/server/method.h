#ifndef SERVER_METHOD_H
#define SERVER_METHOD_H

#include <jansson.h>

#include "server/transaction.h"

struct request;

/* One run of a method, within a transaction. */
struct call {
	struct transaction *transaction;
	struct server *server;
	struct error *error;
	struct request *request; /* NULL in a binding */
	bool wants_result;
	json_t *result; /* for the method to set; NULL: {} */
};

struct method {
	const char *name, *help;
	const char *result; /* what the answer holds, in words; NULL if it is always empty */
	const struct property *params[5]; /* tables over one struct; ends with NULL */
	size_t params_size;
	const char *positional[3];         /* what bare words stand for on a command line */
	bool takes_properties;             /* other keys are an object's properties */
	const struct property *other_keys; /* or they are free names, each like this */
	const char *descriptor_key; /* a request with it brings one, after those of `files` */
	bool batchable;             /* does nothing but change objects */
	/*
	 * A binding may call it, as it may the batchable ones. Not for one that would answer
	 * nobody, needs a connection, or makes input or time, with which a binding could set itself
	 * off.
	 */
	bool bindable;
	bool needs_connection; /* so no binding may call it, though it is batchable */
	bool (*run)(struct call *call, const void *params, json_t *json);
	/* Optional: whether this request, while it decodes, lets those behind it go first. */
	bool (*steps_aside)(const struct request *request);
};

/* The table of a method that acts on a screen. It sets the transaction's, and no member. */
extern const struct property output_params[];

const struct method *method_find(const struct server *server, const char *name,
                                 struct error *error);
/* The method that `call` names in a batch or a binding, once the keys around it are checked. */
const struct method *method_of_call(const struct server *server, json_t *call, struct error *error);
bool method_check_batchable(const struct method *method, struct error *error);
/* The screen that "output" names in a method's parameters, or else the main one. */
struct screen *method_find_screen(const struct server *server, json_t *json, struct error *error);
/* Checks the parameters, which may be NULL, and runs it. Replaces `result`, unless that is NULL. */
bool method_call(const struct method *method, struct transaction *transaction,
                 struct request *request, json_t *json, json_t **result);

/* The object at `path`, or NULL. The error starts with the path. */
struct object *call_find(struct call *call, const char *path);

static inline bool method_is_bindable(const struct method *method)
{
	return method->bindable || (method->batchable && !method->needs_connection);
}

static inline json_t *superseded_result(void)
{
	return json_pack("{s:b}", "superseded", true);
}

#endif
