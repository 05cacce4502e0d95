#include "server/message.h"
#include "server/method.h"

/* A try that lacks a file goes on past failures, to find the others that it needs. So far only. */
#define MAX_PASSED_FAILURES 256

struct batch_params {
	json_t *requests;
};

static const struct property batch_params[] = {
	{ FIELD(struct batch_params, requests), .type = PROPERTY_LIST, .flags = PROPERTY_REQUIRED,
	  .help = "Each has a \"method\" that changes objects, and its \"params\"" },
	{ 0 },
};

static bool run_step(struct call *call, json_t *step)
{
	struct error *error = call->error;
	if (!call_check_envelope(step, false, error))
		return false;
	const struct method *method = method_find(
		call->server, json_string_value(json_object_get(step, "method")), error);
	if (!method)
		return false;
	if (!method->batchable)
		return error_set(error, "\"%s\" cannot be in a batch, which only changes objects",
		                 method->name);
	return method_call(method, call->transaction, call->request,
	                   json_object_get(step, "params"), NULL);
}

static bool run_batch(struct call *call, const void *data, json_t *json)
{
	const struct batch_params *params = data;
	size_t index, failures = 0;
	json_t *step;
	json_array_foreach(params->requests, index, step) {
		if (run_step(call, step))
			continue;
		if (!call->transaction->incomplete)
			return error_prefix(call->error, "requests[%zu]", index);
		if (++failures > MAX_PASSED_FAILURES && transaction_is_waiting(call->transaction))
			break;
	}
	return true;
}

const struct method batch_method = {
	.name = "batch",
	.help = "Make several changes in one frame, or none of them",
	.params = { batch_params },
	.params_size = sizeof(struct batch_params),
	.positional = { "requests" },
	.bindable = true,
	.run = run_batch,
};
