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

static bool run_batch(struct call *call, const void *data, json_t *json)
{
	const struct batch_params *params = data;
	size_t index, failures = 0;
	json_t *step;
	json_array_foreach(params->requests, index, step) {
		const struct method *method = method_of_call(call->server, step, call->error);
		if (method && method_check_batchable(method, call->error) &&
		    method_call(method, call->transaction, call->request,
		                json_object_get(step, "params"), NULL))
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
