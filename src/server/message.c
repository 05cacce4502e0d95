#include "server/message.h"

#include <string.h>

#include "base/json_cost.h"
#include "base/json_text.h"
#include "server/value.h"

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

static enum rpc_error read_json(struct message *message, const char *text, size_t length,
                                struct memory_claim *claim, struct error *error)
{
	json_error_t fault;
	message->id = json_null();
	if (!json_cost_check(text, length, claim, error))
		return RPC_INVALID_REQUEST;
	message->json = decode(text, length, &fault);
	if (message->json)
		return 0;

	switch (json_error_code(&fault)) {
	case json_error_duplicate_key:
		error_format(error, "a key is repeated: %s", fault.text);
		break;
	case json_error_null_character:
		error_format(error, "a text cannot hold \\u0000, at column %d", fault.column);
		break;
	default:
		error_format(error, "the line is not JSON: %s, at column %d", fault.text,
		             fault.column);
		return RPC_PARSE_ERROR;
	}

	/* It is still JSON, so its sender can be told which request was meant. */
	message->json = json_loadb(text, length, JSON_ALLOW_NUL, NULL);
	json_t *id = json_object_get(message->json, "id");
	if (message->json && (!id || is_valid_id(id)))
		message->id = id;
	return RPC_INVALID_REQUEST;
}

bool call_check_envelope(json_t *call, bool is_line, struct error *error)
{
	const char *key;
	json_t *value;
	json_object_foreach(call, key, value) {
		if (strcmp(key, "params") == 0) {
			if (!json_is_object(value))
				return error_set(error, "\"params\" must be an object");
		} else if (strcmp(key, "jsonrpc") == 0) {
			if (!json_is_string(value) || strcmp(json_string_value(value), "2.0") != 0)
				return error_set(error, "\"jsonrpc\" must be \"2.0\"");
		} else if (strcmp(key, "method") != 0 && !(is_line && strcmp(key, "id") == 0)) {
			return error_set(
				error,
				"no key \"%s\" in a request, which has %s\"method\" and \"params\"",
				key, is_line ? "\"id\", " : "");
		}
	}
	return json_is_string(json_object_get(call, "method")) ||
	       error_set(error, "a request needs a \"method\", as a text");
}

static bool read_envelope(struct message *message, struct error *error)
{
	if (!json_is_object(message->json))
		return error_set(error, "a request is one JSON object; for several use \"batch\"");
	json_t *id = json_object_get(message->json, "id");
	if (id && !is_valid_id(id))
		return error_set(error, "\"id\" must be a text, a number or null");
	/* JSON-RPC answers what is not a request at all, with or without an id. */
	if (id || json_is_string(json_object_get(message->json, "method")))
		message->id = id;
	return call_check_envelope(message->json, true, error);
}

void message_parse(struct message *message, const char *text, size_t length,
                   struct memory_claim *claim, struct error *error)
{
	*message = (struct message){ 0 };
	message->refusal = read_json(message, text, length, claim, error);
	if (!message->refusal && !read_envelope(message, error))
		message->refusal = RPC_INVALID_REQUEST;
	message->method = json_string_value(json_object_get(message->json, "method"));
	message->params = json_object_get(message->json, "params");
}

/* Takes over `value`. */
static char *format(const char *head_key, const json_t *head, const char *key, json_t *value)
{
	struct json_text text = { 0 };
	json_text_add(&text, "{\"jsonrpc\":\"2.0\",");
	json_text_add(&text, head_key);
	json_text_add_value(&text, head, JSON_SHORT);
	json_text_add(&text, key);
	if (value)
		json_text_add_value(&text, value, JSON_SHORT);
	else
		json_text_add(&text, "{}");
	json_text_add(&text, "}");
	json_decref(value);
	return text.bytes.items;
}

char *message_format_result(const json_t *id, json_t *result)
{
	return format("\"id\":", id, ",\"result\":", result);
}

char *message_format_error(const json_t *id, enum rpc_error code, const char *cause)
{
	return format("\"id\":", id, ",\"error\":",
	              json_pack("{si so}", "code", code, "message", text_to_json(cause)));
}

char *message_format_event(const char *name, json_t *params)
{
	json_t *method = json_string(name);
	char *text = format("\"method\":", method, ",\"params\":", params);
	json_decref(method);
	return text;
}
