#include "server/method.h"

#include <string.h>

#include "base/loop.h"
#include "base/suggest.h"
#include "server/message.h"
#include "server/value.h"

const struct property output_params[] = {
	{ .name = "output",
	  .type = PROPERTY_STRING,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "The name of an output, or of its connector; by default the main one" },
	{ 0 },
};

struct screen *method_find_screen(const struct server *server, json_t *json, struct error *error)
{
	char *name = NULL;
	struct screen *screen = fields_from_json(output_params, (void *)&name, json, error)
	                                ? screen_find(server->screens, name, error)
	                                : NULL;
	free(name);
	return screen;
}

const struct method *method_find(const struct server *server, const char *name, struct error *error)
{
	for (const struct method *const *method = server->methods; *method; method++)
		if (strcmp((*method)->name, name) == 0)
			return *method;

	struct suggestion suggestion = { .typed = name };
	for (const struct method *const *method = server->methods; *method; method++)
		suggestion_offer(&suggestion, (*method)->name);
	error_format(error, "no method \"%s\"", name);
	if (!suggestion_append(&suggestion, error))
		error_format(error, "%s; \"describe\" lists them", error->message);
	return NULL;
}

const struct method *method_of_call(const struct server *server, json_t *call, struct error *error)
{
	return call_check_envelope(call, false, error)
	               ? method_find(server, json_string_value(json_object_get(call, "method")),
	                             error)
	               : NULL;
}

bool method_check_batchable(const struct method *method, struct error *error)
{
	return method->batchable ||
	       error_set(error, "\"%s\" cannot be in a batch, which only changes objects",
	                 method->name);
}

bool method_call(const struct method *method, struct transaction *transaction,
                 struct request *request, json_t *json, json_t **result)
{
	loop_yield();
	struct call call = { .transaction = transaction,
		             .server = transaction->server,
		             .error = &transaction->error,
		             .request = request,
		             .wants_result = result };
	if (!method->takes_properties && !method->other_keys &&
	    !check_keys(method->params, json, call.error))
		return false;

	void *params = xcalloc(1, MAX(method->params_size, 1));
	bool ok = true;
	for (const struct property *const *table = method->params; *table; table++) {
		if (*table == output_params) {
			struct screen *screen =
				ok ? method_find_screen(call.server, json, call.error) : NULL;
			transaction->screen = screen ? screen : transaction->screen;
			ok = screen;
			continue;
		}
		properties_init(*table, params);
		ok = ok && fields_from_json(*table, params, json, call.error);
	}
	if (result) {
		json_decref(*result);
		*result = NULL;
	}
	ok = ok && method->run(&call, params, json);
	for (const struct property *const *table = method->params; *table; table++)
		if (*table != output_params)
			properties_finish(*table, params);
	free(params);
	if (result && call.result)
		*result = call.result;
	else
		json_decref(call.result);
	return ok;
}

struct object *call_find(struct call *call, const char *path)
{
	struct object *object = transaction_find(call->transaction, path, strlen(path));
	if (!object)
		error_add_context(call->error, "%s", path);
	return object;
}
