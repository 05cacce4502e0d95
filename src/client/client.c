#include "client/client.h"

#include <fcntl.h>
#include <jansson.h>
#include <poll.h>
#include <string.h>

#include "base/clock.h"
#include "base/json_cost.h"
#include "base/socket_path.h"
#include "client/handover.h"
#include "client/inbox.h"
#include "client/params.h"
#include "client/pool.h"
#include "client/wire.h"

#define MAX_LINE (4 << 20)
#define MAX_UNSENT (32 << 20)
#define CONNECT_TIME (10 * NS_PER_SECOND)
#define SERVING_TIME (20 * NS_PER_SECOND)
/* So that a flood cannot keep the caller's loop from its other work. */
#define MAX_READS_PER_DISPATCH 16

struct scanstage {
	char *socket_path;
	int64_t connect_time;
	struct wire wire;
	bool is_connected;
	struct error loss;  /* why it is not */
	json_t *held_files; /* see handover_hold */
	enum file_server_kind file_server_kind;
	bool serves_files; /* to the daemon of this connection */
	bool owes_files;   /* for a request that may not have run yet */
	bool goes_by_path; /* see client_retry_by_path */
	int attachment;    /* see client_attach; or -1 */
	json_int_t last_id;
	struct inbox inbox;
	struct params params;
	struct pool pool;
	struct error error;
};

struct scanstage *scanstage_create(const char *socket_path)
{
	struct scanstage *client = xcalloc(1, sizeof(*client));
	client->socket_path = socket_path ? xstrdup(socket_path) : default_socket_path();
	client->connect_time = CONNECT_TIME;
	client->held_files = json_object();
	client->file_server_kind = FILE_SERVER_THREAD;
	client->attachment = -1;
	wire_init(&client->wire);
	inbox_init(&client->inbox);
	pool_init(&client->pool);
	client->inbox.filter = pool_take_event;
	client->inbox.filter_data = &client->pool;
	error_format(&client->loss, "not connected to %s; call scanstage_connect",
	             client->socket_path);
	return client;
}

const char *client_socket_path(const struct scanstage *client)
{
	return client->socket_path;
}

void client_set_connect_time(struct scanstage *client, int64_t time)
{
	client->connect_time = MAX(time, NS_PER_US);
}

void client_hold_file(struct scanstage *client, const char *name)
{
	handover_hold(client->held_files, name);
}

void client_attach(struct scanstage *client, int descriptor)
{
	client->attachment = descriptor;
}

bool client_retry_by_path(struct scanstage *client, const char *refusal)
{
	client->goes_by_path = strstr(refusal, "but fewer descriptors came");
	return client->goes_by_path;
}

void client_explain_by_path(struct error *error)
{
	error_format(error,
	             "%s (the socket is forwarded, so files must be on the daemon's computer)",
	             error->message);
}

void client_serve_files_from_process(struct scanstage *client)
{
	client->file_server_kind = FILE_SERVER_PROCESS;
}

const char *scanstage_error(const struct scanstage *client)
{
	return client->error.message;
}

struct params *client_params(struct scanstage *client)
{
	return &client->params;
}

struct pool *client_pool(struct scanstage *client)
{
	return &client->pool;
}

struct error *client_error(struct scanstage *client)
{
	return &client->error;
}

enum scanstage_status scanstage_connect(struct scanstage *client)
{
	wire_close(&client->wire);
	pool_clear(&client->pool);
	inbox_drop_events(&client->inbox);
	inbox_fail_waiting(&client->inbox, "the client connected anew before the answer came");
	client->is_connected = wire_connect(&client->wire, client->socket_path,
	                                    client->connect_time, &client->error);
	if (client->is_connected) {
		client->serves_files = file_server_suits(client->wire.socket);
		return SCANSTAGE_OK;
	}
	error_add_context(&client->error, "cannot reach the daemon at %s", client->socket_path);
	client->loss = client->error;
	return SCANSTAGE_UNREACHABLE;
}

static enum scanstage_status check_connected(struct scanstage *client)
{
	if (client->is_connected)
		return SCANSTAGE_OK;
	client->error = client->loss;
	return SCANSTAGE_UNREACHABLE;
}

/* Ends the connection for the cause that is in the client's error. Queued events remain. */
static void lose_connection(struct scanstage *client)
{
	wire_hang_up(&client->wire);
	client->is_connected = false;
	error_format(&client->loss, "lost the daemon at %s: %s; see its log", client->socket_path,
	             client->error.message);
	inbox_fail_waiting(&client->inbox, client->loss.message);
}

static bool fits_depth(json_t *value, int depth)
{
	bool fits = depth > 0;
	if (!json_is_array(value) && !json_is_object(value))
		return fits;
	for (size_t i = 0; fits && i < json_array_size(value); i++)
		fits = fits_depth(json_array_get(value, i), depth - 1);
	const char *key;
	json_t *member;
	json_object_foreach(value, key, member)
		fits = fits && fits_depth(member, depth - 1);
	return fits;
}

/* What the daemon could not read is stopped here, since its refusal would have no id. */
static bool check_limits(json_t *request, const struct json_text *line, struct error *error)
{
	if (line->bytes.count > MAX_LINE)
		return error_set(error, "the request is longer than %d MiB; send it in parts",
		                 MAX_LINE >> 20);
	if (!fits_depth(request, JSON_PARSER_MAX_DEPTH))
		return error_set(error, "the request is more than %d levels deep",
		                 JSON_PARSER_MAX_DEPTH);
	return json_cost_check(line->bytes.items, line->bytes.count, NULL, error);
}

/* The line to send, to free(), or NULL. An `id` of 0 makes a notification. */
static char *format_request(json_int_t id, const char *method, json_t *params, struct error *error)
{
	json_t *request = json_pack("{ss ss sO so*}", "jsonrpc", "2.0", "method", method, "params",
	                            params, "id", id ? json_integer(id) : NULL);
	if (!request) {
		error_format(error, "the method's name is not UTF-8 text");
		return NULL;
	}
	struct json_text line = { 0 };
	json_text_add_value(&line, request, JSON_EXACT);
	bool ok = check_limits(request, &line, error);
	json_decref(request);
	json_text_add(&line, "\n");
	if (ok)
		return line.bytes.items;
	array_finish(&line.bytes);
	return NULL;
}

/* NULL `params` could not be read, as the client's error says. */
static enum scanstage_status queue_request(struct scanstage *client, json_int_t id,
                                           const char *method, json_t *params)
{
	struct error *error = &client->error;
	int attachment = client->attachment;
	bool goes_by_path = client->goes_by_path;
	client->attachment = -1;
	client->goes_by_path = false;
	if (!client->is_connected)
		return check_connected(client);
	if (!params)
		return SCANSTAGE_INVALID;

	struct handover handover;
	char *line = NULL;
	if (handover_init(&handover, method, params, client->held_files,
	                  client->serves_files && !goes_by_path ? client->file_server_kind
	                                                        : FILE_SERVER_NONE,
	                  error)) {
		if (goes_by_path) {
			json_object_del(params, "files");
			handover_finish(&handover);
		}
		line = format_request(id, method, params, error);
		json_object_del(params, "files"); /* so that they can be sent again */
	}
	if (!line) {
		handover_finish(&handover);
		return SCANSTAGE_INVALID;
	}
	client->owes_files |= handover.has_server;
	if (attachment >= 0 && (attachment = fcntl(attachment, F_DUPFD_CLOEXEC, 0)) >= 0)
		handover.descriptors[handover.count++] = attachment;
	wire_queue(&client->wire, line, handover.descriptors, handover.count);
	return SCANSTAGE_OK;
}

static void flush(struct scanstage *client)
{
	if (client->is_connected && !wire_flush(&client->wire, &client->error))
		lose_connection(client);
}

/* Reads once, into the inbox. Returns whether there may be more. */
static bool receive(struct scanstage *client)
{
	if (!client->is_connected)
		return false;
	enum wire_result result = wire_read(&client->wire, &client->error);
	for (const char *line; result == WIRE_OK && (line = wire_take_line(&client->wire));)
		if (!inbox_add(&client->inbox, line, &client->error))
			result = WIRE_BROKEN;
	if (result == WIRE_BROKEN)
		lose_connection(client);
	return result == WIRE_OK;
}

/* Reading as well as writing matters: the daemon stops reading while its replies pile up. */
static bool wait_and_exchange(struct scanstage *client, int64_t deadline)
{
	if (!wire_wait(&client->wire, deadline))
		return false;
	receive(client);
	flush(client);
	return true;
}

static enum scanstage_status call_once(struct scanstage *client, const char *method, json_t *params,
                                       char **result)
{
	if (result)
		*result = NULL;
	enum scanstage_status status = queue_request(client, ++client->last_id, method, params);
	if (status != SCANSTAGE_OK)
		return status;
	struct reply *reply = inbox_expect(&client->inbox, client->last_id, NULL, NULL);
	flush(client);
	while (!reply->text)
		wait_and_exchange(client, WIRE_NO_DEADLINE);

	client->owes_files = false;
	status = reply->status;
	if (status != SCANSTAGE_OK) {
		error_format(&client->error, "%s", reply->text);
	} else if (result) {
		*result = reply->text;
		reply->text = NULL;
	}
	reply_destroy(reply);
	return status;
}

enum scanstage_status scanstage_call(struct scanstage *client, const char *method,
                                     const char *params, char **result)
{
	json_t *json = params_parse(params, &client->error);
	enum scanstage_status status = call_once(client, method, json, result);
	if (status == SCANSTAGE_REFUSED && client_retry_by_path(client, client->error.message)) {
		status = call_once(client, method, json, result);
		if (status == SCANSTAGE_REFUSED)
			client_explain_by_path(&client->error);
	}
	json_decref(json);
	return status;
}

enum scanstage_status scanstage_share(struct scanstage *client, int descriptor, const char *params)
{
	client_attach(client, descriptor);
	return scanstage_call(client, "share", params, NULL);
}

enum scanstage_status client_notify(struct scanstage *client, const char *method, json_t *params)
{
	enum scanstage_status status = queue_request(client, 0, method, params);
	if (status != SCANSTAGE_OK)
		return status;
	flush(client);
	while (client->wire.unsent > 0)
		wait_and_exchange(client, WIRE_NO_DEADLINE);
	return check_connected(client);
}

enum scanstage_status scanstage_notify(struct scanstage *client, const char *method,
                                       const char *params)
{
	json_t *json = params_parse(params, &client->error);
	enum scanstage_status status = client_notify(client, method, json);
	json_decref(json);
	return status;
}

enum scanstage_status scanstage_next_event(struct scanstage *client, int timeout_ms, char **event)
{
	int64_t deadline =
		timeout_ms < 0 ? WIRE_NO_DEADLINE : monotonic_now() + timeout_ms * NS_PER_MS;
	while (!(*event = inbox_take_event(&client->inbox))) {
		if (!client->is_connected)
			return check_connected(client);
		if (!wait_and_exchange(client, deadline)) {
			error_format(&client->error, "no event came in time");
			return SCANSTAGE_TIMEOUT;
		}
	}
	return SCANSTAGE_OK;
}

enum scanstage_status client_send(struct scanstage *client, const char *method, json_t *params,
                                  scanstage_reply_handler *handler, void *data)
{
	flush(client);
	if (client->wire.unsent > MAX_UNSENT) {
		error_format(
			&client->error,
			"%d MiB of requests wait for the daemon; dispatch, and try again later",
			MAX_UNSENT >> 20);
		return SCANSTAGE_BUSY;
	}
	json_int_t id = handler ? ++client->last_id : 0;
	enum scanstage_status status = queue_request(client, id, method, params);
	if (status != SCANSTAGE_OK)
		return status;
	if (handler)
		inbox_expect(&client->inbox, id, handler, data);
	flush(client);
	return handler ? SCANSTAGE_OK : check_connected(client);
}

enum scanstage_status scanstage_send(struct scanstage *client, const char *method,
                                     const char *params, scanstage_reply_handler *handler,
                                     void *data)
{
	json_t *json = params_parse(params, &client->error);
	enum scanstage_status status = client_send(client, method, json, handler, data);
	json_decref(json);
	return status;
}

void scanstage_on_event(struct scanstage *client, scanstage_event_handler *handler, void *data)
{
	client->inbox.event_handler = handler;
	client->inbox.event_data = data;
}

int scanstage_fd(const struct scanstage *client)
{
	return client->wire.socket;
}

short scanstage_poll_events(const struct scanstage *client)
{
	/* What a blocking call has read makes no POLLIN, but an idle socket is writable. */
	return client->wire.unsent > 0 || inbox_has_work(&client->inbox) ? POLLIN | POLLOUT
	                                                                 : POLLIN;
}

enum scanstage_status scanstage_dispatch(struct scanstage *client)
{
	for (int i = 0; i < MAX_READS_PER_DISPATCH && receive(client); i++)
		continue;
	flush(client);
	inbox_run_handlers(&client->inbox);
	/* If a handler's own request met the loss, more handlers have just become due. */
	if (!client->is_connected)
		inbox_run_handlers(&client->inbox);
	return check_connected(client);
}

/* The file server ends with the program, which may be next. Requests are answered in order. */
static void wait_until_served(struct scanstage *client)
{
	json_t *none = json_object();
	enum scanstage_status status = queue_request(client, ++client->last_id, "identify", none);
	json_decref(none);
	if (status != SCANSTAGE_OK)
		return;
	struct reply *reply = inbox_expect(&client->inbox, client->last_id, NULL, NULL);
	int64_t deadline = monotonic_now() + SERVING_TIME;
	flush(client);
	while (!reply->text && wait_and_exchange(client, deadline))
		continue;
	reply_destroy(reply);
}

void scanstage_destroy(struct scanstage *client)
{
	if (!client)
		return;
	if (client->owes_files && client->file_server_kind == FILE_SERVER_THREAD)
		wait_until_served(client);
	wire_close(&client->wire);
	inbox_finish(&client->inbox);
	params_finish(&client->params);
	pool_clear(&client->pool);
	handover_release(client->held_files);
	free(client->socket_path);
	free(client);
}
