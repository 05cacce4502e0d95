#include "client/client.h"

#include <float.h>
#include <jansson.h>
#include <string.h>

#include "base/clock.h"
#include "base/socket_path.h"
#include "client/handover.h"
#include "client/wire.h"

#define MAX_QUEUED_EVENTS 65536

struct event {
	struct event *next;
	char *text;
};

struct scanstage {
	char *socket_path;
	struct wire wire;
	json_t *held_files; /* see handover_hold */
	enum lender_kind lender_kind;
	bool lends; /* to the daemon of this connection */
	json_int_t last_id;
	struct event *first_event, *last_event;
	size_t event_count;
	struct error error;
};

static char *to_text(const json_t *value)
{
	/* More digits would turn 0.1 into 0.10000000000000001. */
	char *text =
		json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG));
	if (!text)
		abort();
	return text;
}

static char *dequeue_event(struct scanstage *client)
{
	struct event *event = client->first_event;
	char *text = event->text;
	client->first_event = event->next;
	free(event);
	client->event_count--;
	return text;
}

static void queue_event(struct scanstage *client, json_t *message)
{
	if (client->event_count == MAX_QUEUED_EVENTS)
		free(dequeue_event(client));
	json_object_del(message, "jsonrpc");
	struct event *event = xcalloc(1, sizeof(*event));
	event->text = to_text(message);
	if (client->event_count > 0)
		client->last_event->next = event;
	else
		client->first_event = event;
	client->last_event = event;
	client->event_count++;
}

static void disconnect(struct scanstage *client)
{
	wire_close(&client->wire);
	while (client->event_count > 0)
		free(dequeue_event(client));
}

struct scanstage *scanstage_create(const char *socket_path)
{
	struct scanstage *client = xcalloc(1, sizeof(*client));
	client->socket_path = socket_path ? xstrdup(socket_path) : default_socket_path();
	client->held_files = json_object();
	client->lender_kind = LENDER_THREAD;
	wire_init(&client->wire);
	return client;
}

void scanstage_destroy(struct scanstage *client)
{
	if (!client)
		return;
	disconnect(client);
	handover_release(client->held_files);
	free(client->socket_path);
	free(client);
}

const char *client_socket_path(const struct scanstage *client)
{
	return client->socket_path;
}

void client_hold_file(struct scanstage *client, const char *name)
{
	handover_hold(client->held_files, name);
}

void client_lend_from_process(struct scanstage *client)
{
	client->lender_kind = LENDER_PROCESS;
}

const char *scanstage_error(const struct scanstage *client)
{
	return client->error.message;
}

enum scanstage_status scanstage_connect(struct scanstage *client)
{
	disconnect(client);
	if (wire_connect(&client->wire, client->socket_path, &client->error)) {
		client->lends = lender_suits(client->wire.socket);
		return SCANSTAGE_OK;
	}
	error_add_context(&client->error, "cannot reach the daemon at %s", client->socket_path);
	return SCANSTAGE_UNREACHABLE;
}

static bool check_connected(struct scanstage *client)
{
	return client->wire.socket >= 0 ||
	       error_set(&client->error, "not connected to %s; call scanstage_connect",
	                 client->socket_path);
}

/* Ends the connection for the cause that is in the client's error. Queued events remain. */
static enum scanstage_status lose_connection(struct scanstage *client)
{
	wire_close(&client->wire);
	error_format(&client->error, "lost the daemon at %s: %s; see its log", client->socket_path,
	             client->error.message);
	return SCANSTAGE_UNREACHABLE;
}

static json_t *parse_params(const char *text, struct error *error)
{
	json_error_t problem;
	json_t *params = json_loads(text ? text : "{}", JSON_REJECT_DUPLICATES, &problem);
	if (json_is_object(params))
		return params;
	error_format(error, "the parameters are not a JSON object: %s",
	             params ? "they are a list" : problem.text);
	json_decref(params);
	return NULL;
}

/* An `id` of 0 makes a notification. */
static char *format_request(json_int_t id, const char *method, json_t *params, struct error *error)
{
	json_t *request =
		json_pack("{s:s, s:s, s:O}", "jsonrpc", "2.0", "method", method, "params", params);
	if (!request) {
		error_format(error, "the method's name is not UTF-8 text");
		return NULL;
	}
	if (id)
		json_object_set_new(request, "id", json_integer(id));
	char *text = json_dumps(request, JSON_COMPACT);
	json_decref(request);
	if (!text)
		abort();

	char *line = NULL;
	if (strlen(text) <= WIRE_MAX_LINE)
		line = xasprintf("%s\n", text);
	else
		error_format(error, "the request is longer than %d MiB; send it in parts",
		             WIRE_MAX_LINE >> 20);
	free(text);
	return line;
}

static enum scanstage_status send_request(struct scanstage *client, json_int_t id,
                                          const char *method, const char *params_text)
{
	struct error *error = &client->error;
	if (!check_connected(client))
		return SCANSTAGE_UNREACHABLE;
	json_t *params = parse_params(params_text, error);
	if (!params)
		return SCANSTAGE_INVALID;

	struct handover handover;
	char *line = NULL;
	if (handover_init(&handover, method, params, client->held_files,
	                  client->lends ? client->lender_kind : LENDER_NONE, error))
		line = format_request(id, method, params, error);
	enum scanstage_status status = line ? SCANSTAGE_OK : SCANSTAGE_INVALID;
	if (line && !wire_send(&client->wire, line, handover.descriptors, handover.count, error))
		status = lose_connection(client);
	free(line);
	handover_finish(&handover);
	json_decref(params);
	return status;
}

/* Reads one message. An event joins the queue and leaves `reply` NULL. */
static enum scanstage_status receive(struct scanstage *client, int64_t deadline, json_t **reply)
{
	*reply = NULL;
	const char *line;
	enum wire_result result = wire_receive(&client->wire, deadline, &line, &client->error);
	if (result == WIRE_BROKEN)
		return lose_connection(client);
	if (result == WIRE_TIMEOUT) {
		error_format(&client->error, "no event came in time");
		return SCANSTAGE_TIMEOUT;
	}

	json_t *message = json_loads(line, JSON_ALLOW_NUL, NULL);
	enum scanstage_status status = SCANSTAGE_OK;
	if (json_object_get(message, "method")) {
		queue_event(client, message);
	} else if (json_object_get(message, "result") || json_object_get(message, "error")) {
		*reply = json_incref(message);
	} else {
		error_format(&client->error, "what it sent is not JSON-RPC");
		status = lose_connection(client);
	}
	json_decref(message);
	return status;
}

static bool answers(const json_t *reply, json_int_t id)
{
	/* The id is null if the daemon could not read the request as far as that. */
	const json_t *answered = json_object_get(reply, "id");
	return json_is_null(answered) || json_integer_value(answered) == id;
}

static enum scanstage_status read_reply(struct scanstage *client, json_t *reply, char **result)
{
	const json_t *value = json_object_get(reply, "result");
	if (value) {
		if (result)
			*result = to_text(value);
		return SCANSTAGE_OK;
	}
	const char *message = "the daemon refused, and gave no reason";
	json_unpack(reply, "{s:{s:s}}", "error", "message", &message);
	error_format(&client->error, "%s", message);
	return SCANSTAGE_REFUSED;
}

enum scanstage_status scanstage_call(struct scanstage *client, const char *method,
                                     const char *params, char **result)
{
	if (result)
		*result = NULL;
	json_int_t id = ++client->last_id;
	json_t *reply = NULL;
	enum scanstage_status status = send_request(client, id, method, params);
	while (status == SCANSTAGE_OK && !answers(reply, id)) {
		json_decref(reply);
		status = receive(client, WIRE_NO_DEADLINE, &reply);
	}
	if (status == SCANSTAGE_OK)
		status = read_reply(client, reply, result);
	json_decref(reply);
	return status;
}

enum scanstage_status scanstage_notify(struct scanstage *client, const char *method,
                                       const char *params)
{
	return send_request(client, 0, method, params);
}

enum scanstage_status scanstage_next_event(struct scanstage *client, int timeout_ms, char **event)
{
	*event = NULL;
	int64_t deadline =
		timeout_ms < 0 ? WIRE_NO_DEADLINE : monotonic_now() + timeout_ms * NS_PER_MS;
	while (client->event_count == 0) {
		if (!check_connected(client))
			return SCANSTAGE_UNREACHABLE;
		json_t *stray_reply;
		enum scanstage_status status = receive(client, deadline, &stray_reply);
		json_decref(stray_reply);
		if (status != SCANSTAGE_OK)
			return status;
	}
	*event = dequeue_event(client);
	return SCANSTAGE_OK;
}
