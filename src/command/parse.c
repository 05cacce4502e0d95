/* From a line to a request: the JSON-RPC envelope, and the descriptors that came with it. */
#include <string.h>

#include "asset/json_cost.h"
#include "command/request.h"
#include "command/value.h"

/* A line longer than this is read, and its JSON freed, on a worker. */
#define LONG_LINE (64 << 10)

/* A long line, or what it has become. */
struct reading {
	struct errand errand;
	void *memory;
	const char *text;
	size_t length;
	struct request draft; /* has only what read_json sets */
};

static bool is_valid_id(const json_t *id)
{
	return json_is_string(id) || json_is_number(id) || json_is_null(id);
}

/* A whole number past 64 bits is read as a real, so that the field it is in can refuse it. */
static json_t *decode(const char *text, size_t length, json_error_t *fault)
{
	const size_t flags = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
	json_t *message = json_loadb(text, length, flags, fault);
	if (message || json_error_code(fault) != json_error_numeric_overflow)
		return message;
	message = json_loadb(text, length, flags | JSON_DECODE_INT_AS_REAL, fault);
	const json_t *id = json_object_get(message, "id");
	if (json_is_real(id))
		json_object_set_new(message, "id", number_to_json(json_real_value(id)));
	return message;
}

static enum rpc_error read_json(struct request *request, const char *text, size_t length)
{
	json_error_t fault;
	request->id = json_null();
	if (!json_cost_check(text, length, &request->error))
		return RPC_INVALID_REQUEST;
	request->message = decode(text, length, &fault);
	if (request->message)
		return 0;

	switch (json_error_code(&fault)) {
	case json_error_duplicate_key:
		error_format(&request->error, "a key is repeated: %s", fault.text);
		break;
	case json_error_null_character:
		error_format(&request->error, "a text cannot hold \\u0000, at column %d",
		             fault.column);
		break;
	default:
		error_format(&request->error, "the line is not JSON: %s, at column %d", fault.text,
		             fault.column);
		return RPC_PARSE_ERROR;
	}

	/* It is still JSON, so its sender can be told which request was meant. */
	request->message = json_loadb(text, length, JSON_ALLOW_NUL, NULL);
	json_t *id = json_object_get(request->message, "id");
	if (request->message && (!id || is_valid_id(id)))
		request->id = id;
	return RPC_INVALID_REQUEST;
}

static bool read_envelope(struct request *request)
{
	struct error *error = &request->error;
	if (!json_is_object(request->message))
		return error_set(error, "a request is one JSON object; for several use \"batch\"");
	json_t *id = json_object_get(request->message, "id");
	if (id && !is_valid_id(id))
		return error_set(error, "\"id\" must be a text, a number or null");
	/* JSON-RPC answers what is not a request at all, with or without an id. */
	if (id || json_is_string(json_object_get(request->message, "method")))
		request->id = id;
	return call_check_envelope(request->message, true, error);
}

static bool take_files(struct request *request, json_t *files)
{
	struct error *error = &request->error;
	size_t count = json_array_size(files), index;
	json_t *path;
	json_array_foreach(files, index, path)
		if (!json_is_string(path) || json_string_length(path) == 0)
			return error_set(error, "\"files\" must be a list of paths");
	if (!json_is_array(files))
		return error_set(error, "\"files\" must be a list of paths");

	int descriptors[IPC_MAX_DESCRIPTORS];
	if (count > LENGTH(descriptors))
		return error_set(error, "\"files\" may list at most %d paths", IPC_MAX_DESCRIPTORS);
	struct ipc_connection *connection = request->session->connection;
	if (count > 0 && ipc_lost_descriptors(connection))
		return error_set(error, "the daemon has too many files open to take those in "
		                        "\"files\"; try again, or raise its LimitNOFILE");
	if (!ipc_take_descriptors(connection, descriptors, count))
		return error_set(error, "\"files\" lists %zu path%s, but fewer descriptors came",
		                 count, count == 1 ? "" : "s");
	json_array_foreach(files, index, path)
		request_files_grant(&request->files, json_string_value(path), descriptors[index]);
	return true;
}

static enum rpc_error read_request(struct request *request)
{
	if (!read_envelope(request))
		return RPC_INVALID_REQUEST;

	request->params = json_object_get(request->message, "params");
	json_t *files = json_object_get(request->params, "files");
	if (files && !take_files(request, files))
		return RPC_INVALID_PARAMS;
	if (files)
		json_object_del(request->params, "files");

	request->method = method_find(
		json_string_value(json_object_get(request->message, "method")), &request->error);
	return request->method ? 0 : RPC_NO_SUCH_METHOD;
}

static void read_long_line(struct errand *errand)
{
	struct reading *reading = CONTAINER_OF(errand, struct reading, errand);
	reading->draft.refusal = read_json(&reading->draft, reading->text, reading->length);
}

static void free_message(struct errand *errand)
{
	struct reading *reading = CONTAINER_OF(errand, struct reading, errand);
	json_decref(reading->draft.message);
	reading->draft.message = NULL;
}

static void end_reading(struct errand *errand)
{
	struct reading *reading = CONTAINER_OF(errand, struct reading, errand);
	struct request *request = errand->request;
	if (request) {
		const struct request *draft = &reading->draft;
		request->message = json_incref(draft->message);
		request->id = draft->id;
		request->error = draft->error;
		request->refusal = draft->refusal ? draft->refusal : read_request(request);
		request->state = REQUEST_READY;
		session_wake(request->session);
	}
	free_message(errand);
	free(reading->memory);
	free(reading);
}

static void start_reading(struct request *request, const char *text, size_t length)
{
	struct reading *reading = xcalloc(1, sizeof(*reading));
	reading->errand =
		(struct errand){ .request = request, .run = read_long_line, .end = end_reading };
	reading->memory = ipc_hold_line(request->session->connection);
	reading->text = text;
	reading->length = length;
	request->holds_line = true;
	request->state = REQUEST_WAITING;
	errand_start(&request->server->long_lines, &reading->errand);
}

struct request *request_parse(struct session *session, const char *text, size_t length)
{
	struct request *request = request_create(session);
	if (length > LONG_LINE) {
		start_reading(request, text, length);
		return request;
	}
	request->refusal = read_json(request, text, length);
	if (!request->refusal)
		request->refusal = read_request(request);
	return request;
}

void request_release_line(struct request *request)
{
	request->holds_line = false;
	ipc_release_line(request->session->connection);
	if (request->state != REQUEST_DONE)
		return;
	struct reading *reading = xcalloc(1, sizeof(*reading));
	reading->errand = (struct errand){ .run = free_message, .end = end_reading };
	reading->draft.message = request->message;
	request->message = request->id = request->params = NULL;
	errand_start(&request->server->long_lines, &reading->errand);
}
