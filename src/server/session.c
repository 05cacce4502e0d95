#include "server/session.h"

#include <unistd.h>

#include "base/loop.h"
#include "server/request.h"

/* How far we look, behind a request that is decoding, for a later one that supersedes it. */
#define READ_AHEAD 8

static struct request *first_request(const struct session *session)
{
	return session->queued ? CONTAINER_OF(session->queue.next, struct request, link) : NULL;
}

static bool may_step_aside(const struct request *request)
{
	return request->state == REQUEST_RETRYING && request->transaction.leads &&
	       request->method->steps_aside;
}

static bool has_stepped_aside(const struct session *session)
{
	list_for_each(struct request, request, &session->unanswered, link)
		if (request->state == REQUEST_RETRYING)
			return true;
	return false;
}

/* One that has stepped aside is first in line again once nothing in the queue may overtake it. */
static bool awaits_earlier(const struct session *session)
{
	list_for_each(struct request, request, &session->unanswered, link)
		if (request->state == REQUEST_RETRYING && !request->method->steps_aside(request))
			return true;
	return false;
}

/* So that a test cannot race the first stages. */
static bool is_held(const struct server *server)
{
	return (server->first_stages || server->awaits_schedule) && server->clock->manual;
}

static void run_queue(struct session *session)
{
	struct request *first;
	while ((first = first_request(session)) && !is_held(session->server) &&
	       !session->server->is_restoring && !awaits_earlier(session)) {
		if (first->state == REQUEST_READY)
			request_run(first);
		bool steps_aside = may_step_aside(first) && first->method->steps_aside(first);
		if ((first->state == REQUEST_RETRYING && !steps_aside) ||
		    first->state == REQUEST_WAITING)
			break;

		if (first->holds_line)
			request_release_line(first);
		session->queued--;
		list_remove(&first->link);
		if (first->state != REQUEST_DONE)
			list_append(&session->unanswered, &first->link);
		else
			request_destroy(first);
	}

	bool reads_ahead = first && (may_step_aside(first) || awaits_earlier(session)) &&
	                   session->queued <= READ_AHEAD;
	ipc_set_busy(session->connection, reads_ahead || has_stepped_aside(session));
	ipc_set_paused(session->connection, first && !reads_ahead);
	ipc_set_owing(session->connection, first || !list_is_empty(&session->unanswered));
}

static void resume(void *data)
{
	struct session *session = data;
	list_for_each_safe(struct request, request, &session->unanswered, link)
		if (request->state == REQUEST_DONE)
			request_destroy(request);
	run_queue(session);
}

static int handle_resume(sd_event_source *source, void *session)
{
	loop_hand_off(resume, session);
	return 0;
}

void session_wake(struct session *session)
{
	sd_event_source_set_enabled(session->resume, SD_EVENT_ONESHOT);
}

static void enqueue(struct session *session, struct request *request)
{
	list_append(&session->queue, &request->link);
	session->queued++;
	run_queue(session);
}

static void handle_line(void *client, const char *text, size_t length)
{
	enqueue(client, request_parse(client, text, length));
}

static void handle_line_too_long(void *client)
{
	struct request *request = request_create(client);
	error_format(&request->transaction.error, "a line may be at most %d MiB long",
	             IPC_MAX_LINE >> 20);
	request->message = (struct message){ .id = json_null(), .refusal = RPC_INVALID_REQUEST };
	enqueue(client, request);
}

static void *handle_connected(void *data, struct ipc_connection *connection)
{
	struct server *server = data;
	struct session *session = xcalloc(1, sizeof(*session));
	session->server = server;
	session->connection = connection;
	session->serial = ++server->last_serial;
	uid_t user = ipc_peer_user(connection);
	session->user = user == geteuid() ? 0 : user;
	list_init(&session->queue);
	list_init(&session->unanswered);
	buffer_set_init(&session->buffers, connection);
	pace_init(&session->pace);
	list_append(&server->sessions, &session->link);
	if (sd_event_add_defer(server->loop, &session->resume, handle_resume, session) < 0)
		abort(); /* out of memory */
	return session;
}

static void handle_closed(void *client)
{
	struct session *session = client;
	list_for_each_safe(struct request, request, &session->queue, link)
		request_destroy(request);
	list_for_each_safe(struct request, request, &session->unanswered, link)
		request_destroy(request);
	buffer_set_finish(&session->buffers);
	pace_finish(&session->pace);
	list_remove(&session->link);
	if (session->server->session_closed)
		session->server->session_closed(session->server, session->serial);
	if (session->owns_objects) {
		scene_remove_owned(session->server->scene, session->serial);
		server_settle(session->server, true);
	}
	sd_event_source_disable_unref(session->resume);
	free(session);
}

const struct ipc_handlers session_handlers = {
	.connected = handle_connected,
	.line = handle_line,
	.line_too_long = handle_line_too_long,
	.closed = handle_closed,
};

void sessions_wake(struct server *server)
{
	list_for_each(struct session, session, &server->sessions, link)
		session_wake(session);
}
