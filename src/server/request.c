#include "server/request.h"

#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/byte_escape.h"
#include "base/log.h"
#include "server/session.h"
#include "server/value.h"

/* A line longer than this is read, and its JSON freed, on a worker. */
#define LONG_LINE (64 << 10)
/* So is a reply of more values than this written. */
#define LONG_REPLY 8192

/* A long line, or what it has become. */
struct reading {
	struct job job;
	void *memory;
	const char *text;
	size_t length;
	struct message message;
	struct error error;
};

struct long_reply {
	struct job job;
	json_t *id, *result;
	char *text;
};

struct closing {
	struct task task;
	int descriptor; /* -1 once it is closed */
};

void request_reply(struct request *request, char *text)
{
	if (text)
		ipc_reply(request->session->connection, text, strlen(text));
	if (request->state != REQUEST_READY)
		session_wake(request->session);
	request->state = REQUEST_DONE;
}

/* Counts down `room`, and stops when there is none. */
static bool fits(json_t *json, size_t *room)
{
	if (*room == 0)
		return false;
	--*room;
	size_t index;
	const char *key;
	json_t *value;
	json_array_foreach(json, index, value)
		if (!fits(value, room))
			return false;
	json_object_foreach(json, key, value)
		if (!fits(value, room))
			return false;
	return true;
}

static void format_long_reply(struct job *job)
{
	struct long_reply *reply = CONTAINER_OF(job, struct long_reply, job);
	reply->text = message_format_result(reply->id, reply->result);
	reply->result = NULL;
}

static void send_long_reply(struct job *job)
{
	struct long_reply *reply = CONTAINER_OF(job, struct long_reply, job);
	struct request *request = job->owner;
	if (request) {
		request->job = NULL;
		request_reply(request, reply->text);
	} else {
		free(reply->text);
	}
	json_decref(reply->result);
	json_decref(reply->id);
	free(reply);
}

static void start_long_reply(struct request *request)
{
	struct long_reply *reply = xcalloc(1, sizeof(*reply));
	reply->job =
		(struct job){ .owner = request, .run = format_long_reply, .end = send_long_reply };
	reply->id = json_deep_copy(request->message.id);
	reply->result = request->result;
	request->result = NULL;
	request->job = &reply->job;
	request->state = REQUEST_WAITING;
	job_start(&request->session->server->long_lines, &reply->job);
}

static void answer(struct request *request)
{
	json_t *id = request->message.id, *result = request->result;
	if (!id)
		request_reply(request, NULL);
	else if (result && !fits(result, &(size_t){ LONG_REPLY }))
		start_long_reply(request);
	else
		request_reply(request, message_format_result(id, json_incref(result)));
}

void request_fail(struct request *request)
{
	const json_t *id = request->message.id;
	const char *cause = request->transaction.error.message;
	enum rpc_error code =
		request->message.refusal ? request->message.refusal : RPC_INVALID_PARAMS;
	if (!id)
		log_client("%s: %s", request->method ? request->method->name : "request", cause);
	request_reply(request, id ? message_format_error(id, code, cause) : NULL);
}

static void frame_shown(struct screen_waiter *waiter, bool overtaken)
{
	struct request *request = CONTAINER_OF(waiter, struct request, waiter);
	if (overtaken) {
		json_decref(request->result);
		request->result = superseded_result();
		answer(request);
		return;
	}
	if (request->after_frame)
		request->after_frame(request);
	if (!request->job && list_is_empty(&waiter->link))
		answer(request);
}

void request_await_frame(struct request *request, void (*after)(struct request *request))
{
	request->after_frame = after;
	if (screen_wait_for_changes(request->transaction.screen, &request->waiter))
		request->state = REQUEST_WAITING;
	else
		after(request);
}

static bool call_method(struct transaction *transaction)
{
	struct request *request = CONTAINER_OF(transaction, struct request, transaction);
	return method_call(request->method, transaction, request, request->message.params,
	                   request->message.id ? &request->result : NULL);
}

static void retry(struct transaction *transaction)
{
	struct request *request = CONTAINER_OF(transaction, struct request, transaction);
	request->state = REQUEST_READY;
	request_run(request);
	session_wake(request->session);
}

void request_run(struct request *request)
{
	enum try_outcome outcome =
		request->message.refusal ? TRY_ROLLED_BACK : transaction_try(&request->transaction);
	if (outcome == TRY_ROLLED_BACK)
		request_fail(request);
	else if (outcome == TRY_WAITING)
		request->state = REQUEST_RETRYING;
	else if (request->state == REQUEST_READY)
		answer(request);
}

struct request *request_create(struct session *session)
{
	struct request *request = xcalloc(1, sizeof(*request));
	request->session = session;
	request->descriptor = -1;
	request->waiter.done = frame_shown;
	list_init(&request->link);
	list_init(&request->waiter.link);
	transaction_init(&request->transaction, session->server, call_method, retry);
	request->transaction.serial = ++session->server->last_serial;
	if (session->user)
		file_access_set_user(file_set_access(&request->transaction.files), session->user);
	return request;
}

static void run_closing(struct task *task)
{
	struct closing *closing = (struct closing *)task;
	if (closing->descriptor >= 0)
		close(closing->descriptor);
	closing->descriptor = -1;
}

static void finish_closing(struct task *task)
{
	run_closing(task);
	free(task);
}

/* Closing a file waits for its file system, which may be dead. A memfd or a socket has none. */
static void close_descriptor(struct server *server, int descriptor)
{
	if (fcntl(descriptor, F_GET_SEALS) >= 0 ||
	    getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &(int){ 0 }, &(socklen_t){ sizeof(int) }) ==
	            0) {
		close(descriptor);
		return;
	}
	struct closing *closing = xcalloc(1, sizeof(*closing));
	closing->task = (struct task){
		.run = run_closing, .finish = finish_closing, .owner = server, .slow = true
	};
	closing->descriptor = descriptor;
	workers_submit(asset_loader_workers(server->loader), &closing->task);
}

void request_destroy(struct request *request)
{
	list_remove(&request->link);
	list_remove(&request->waiter.link);
	job_abandon(request->job);
	transaction_finish(&request->transaction);
	if (request->descriptor >= 0)
		close_descriptor(request->session->server, request->descriptor);
	json_decref(request->result);
	json_decref(request->message.json);
	free(request);
}

static bool take_files(struct request *request, json_t *files)
{
	struct error *error = &request->transaction.error;
	size_t count = json_array_size(files), index;
	json_t *path;
	bool are_paths = json_is_array(files);
	json_array_foreach(files, index, path)
		are_paths &= json_string_length(path) > 0;
	if (!are_paths)
		return error_set(error, "\"files\" must be a list of paths");

	int descriptors[IPC_MAX_DESCRIPTORS];
	if (count > LENGTH(descriptors))
		return error_set(error, "\"files\" may list at most %d paths", IPC_MAX_DESCRIPTORS);
	struct ipc_connection *connection = request->session->connection;
	if (count > 0 && ipc_lost_descriptors(connection))
		return error_set(error, "the daemon has too many files open to take those in "
		                        "\"files\"; try again, or raise its LimitNOFILE");
	if (!ipc_take_descriptors(connection, descriptors, count))
		/* Our clients look for the middle of this. */
		return error_set(error,
		                 "\"files\" lists %zu path%s, but fewer descriptors came; "
		                 "a forwarded socket carries none",
		                 count, count == 1 ? "" : "s");
	json_array_foreach(files, index, path) {
		char *name = bytes_unescape(json_string_value(path));
		file_access_receive(file_set_access(&request->transaction.files),
		                    request->transaction.server->loop, name, descriptors[index]);
		free(name);
	}
	if (request->transaction.server->copies_files)
		file_access_keep_fetched(file_set_access(&request->transaction.files), true);
	return true;
}

static void accept_message(struct request *request)
{
	struct message *message = &request->message;
	if (message->refusal)
		return;
	json_t *files = json_object_get(message->params, "files");
	if (files && !take_files(request, files)) {
		message->refusal = RPC_INVALID_PARAMS;
		return;
	}
	if (files)
		json_object_del(message->params, "files");
	request->method = method_find(request->transaction.server, message->method,
	                              &request->transaction.error);
	message->refusal = request->method ? 0 : RPC_NO_SUCH_METHOD;
	if (request->method && request->method->descriptor_key &&
	    json_object_get(message->params, request->method->descriptor_key))
		ipc_take_descriptors(request->session->connection, &request->descriptor, 1);
}

static void read_long_line(struct job *job)
{
	struct reading *reading = CONTAINER_OF(job, struct reading, job);
	message_parse(&reading->message, reading->text, reading->length, &job->task.claim,
	              &reading->error);
}

static void free_message(struct job *job)
{
	struct reading *reading = CONTAINER_OF(job, struct reading, job);
	json_decref(reading->message.json);
	reading->message.json = NULL;
}

static void end_reading(struct job *job)
{
	struct reading *reading = CONTAINER_OF(job, struct reading, job);
	struct request *request = job->owner;
	if (request) {
		request->job = NULL;
		request->message = reading->message;
		json_incref(request->message.json);
		request->transaction.error = reading->error;
		accept_message(request);
		request->state = REQUEST_READY;
		session_wake(request->session);
	}
	free_message(job);
	free(reading->memory);
	free(reading);
}

struct request *request_parse(struct session *session, const char *text, size_t length)
{
	struct request *request = request_create(session);
	if (length <= LONG_LINE) {
		message_parse(&request->message, text, length, NULL, &request->transaction.error);
		accept_message(request);
		return request;
	}
	struct reading *reading = xcalloc(1, sizeof(*reading));
	reading->job = (struct job){ .owner = request, .run = read_long_line, .end = end_reading };
	reading->memory = ipc_hold_line(session->connection);
	reading->text = text;
	reading->length = length;
	request->job = &reading->job;
	request->holds_line = true;
	request->state = REQUEST_WAITING;
	job_start(&session->server->long_lines, &reading->job);
	return request;
}

void request_release_line(struct request *request)
{
	request->holds_line = false;
	ipc_release_line(request->session->connection);
	if (request->state != REQUEST_DONE)
		return;
	struct reading *reading = xcalloc(1, sizeof(*reading));
	reading->job = (struct job){ .run = free_message, .end = end_reading };
	reading->message = request->message;
	request->message = (struct message){ 0 };
	job_start(&request->session->server->long_lines, &reading->job);
}
