#include "command/request.h"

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

static bool run_step(struct request *request, json_t *call)
{
	struct error *error = &request->error;
	if (!call_check_envelope(call, false, error))
		return false;
	const struct method *method =
		method_find(json_string_value(json_object_get(call, "method")), error);
	if (!method)
		return false;
	if (!method->batchable)
		return error_set(error, "\"%s\" cannot be in a batch, which only changes objects",
		                 method->name);
	return method_call(method, request, json_object_get(call, "params"));
}

static bool run_batch(struct request *request, const void *data, json_t *json)
{
	const struct batch_params *params = data;
	size_t index, failures = 0;
	json_t *call;
	json_array_foreach(params->requests, index, call) {
		if (run_step(request, call))
			continue;
		if (!request->incomplete)
			return error_prefix(&request->error, "requests[%zu]", index);
		if (++failures > MAX_PASSED_FAILURES && request->files.loading)
			break;
	}
	json_decref(request->result);
	request->result = NULL;
	return true;
}

const struct method batch_method = {
	.name = "batch",
	.help = "Make several changes in one frame, or none of them",
	.params = { batch_params },
	.params_size = sizeof(struct batch_params),
	.positional = { "requests" },
	.run = run_batch,
};
