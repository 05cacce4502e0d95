#include "ipc/connection.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"
#include "ipc/inbox.h"
#include "ipc/outbox.h"

/* What one connection may have of a turn of the loop. */
#define SLICE_LINES 1024
#define SLICE_TIME (2 * NS_PER_MS)

struct ipc_connection {
	struct list link;
	struct connection_set *set;
	void *client;
	int socket;
	sd_event_source *io;
	/*
	 * Asks for another turn. It is an overdue timer because a defer source keeps its place at
	 * the head of sd-event's queue, and would starve everything else.
	 */
	sd_event_source *resume;
	struct inbox inbox;
	struct outbox outbox;

	bool paused, owing, busy;
	bool in_turn;     /* writing and watching are left to the end of the turn */
	bool socket_full; /* until EPOLLOUT */
	bool input_ended;
	bool peer_gone; /* it reads no more, but its lines may still be waiting */
	bool dropped;   /* its lines are not run either */
};

static void connection_destroy(struct ipc_connection *connection)
{
	list_remove(&connection->link);
	connection->set->count--;
	sd_event_source_disable_unref(connection->io);
	sd_event_source_disable_unref(connection->resume);
	inbox_finish(&connection->inbox);
	outbox_finish(&connection->outbox);
	close(connection->socket);
	free(connection);
}

static void end_connection(struct ipc_connection *connection)
{
	connection->in_turn = true;
	connection->set->handlers.closed(connection->client);
	/* Last words, as far as they fit. */
	outbox_flush(&connection->outbox, connection->socket);
	connection_destroy(connection);
}

static void lose_peer(struct ipc_connection *connection)
{
	connection->peer_gone = true;
	outbox_finish(&connection->outbox);
}

static void drop(struct ipc_connection *connection)
{
	connection->dropped = true;
	lose_peer(connection);
	shutdown(connection->socket, SHUT_RDWR);
}

static bool takes_lines(const struct ipc_connection *connection)
{
	return !connection->paused && !connection->dropped && !outbox_is_full(&connection->outbox);
}

static bool can_deliver(const struct ipc_connection *connection)
{
	return takes_lines(connection) && !inbox_is_drained(&connection->inbox);
}

static bool wants_input(const struct ipc_connection *connection)
{
	return takes_lines(connection) && inbox_is_drained(&connection->inbox) &&
	       !connection->input_ended;
}

static bool is_over(const struct ipc_connection *connection)
{
	bool answered = !connection->owing && connection->outbox.queued == 0;
	bool finished =
		connection->input_ended && !connection->busy && (answered || connection->peer_gone);
	return !connection->paused && (finished || connection->dropped);
}

/* sd-event makes no system call for a setting that stays the same. */
static void watch(struct ipc_connection *connection)
{
	uint32_t events = (wants_input(connection) ? EPOLLIN : 0) |
	                  (connection->outbox.queued > 0 ? EPOLLOUT : 0);
	/* A hang-up cannot be masked, so once it is known only switching off keeps it quiet. */
	bool listening = events || !connection->peer_gone;

	int result = sd_event_source_set_io_events(connection->io, events);
	if (result >= 0)
		result = sd_event_source_set_enabled(connection->io,
		                                     listening ? SD_EVENT_ON : SD_EVENT_OFF);
	if (result < 0 && !connection->dropped) {
		log_error("dropping a client that cannot be watched: %s", strerror(-result));
		drop(connection);
	}
	if (can_deliver(connection) || is_over(connection))
		sd_event_source_set_enabled(connection->resume, SD_EVENT_ONESHOT);
}

static void flush(struct ipc_connection *connection)
{
	if (connection->socket_full)
		return;
	if (!outbox_flush(&connection->outbox, connection->socket))
		lose_peer(connection);
	connection->socket_full = connection->outbox.queued > 0;
}

static void settle(struct ipc_connection *connection)
{
	if (connection->in_turn)
		return;
	flush(connection);
	watch(connection);
}

static void receive(struct ipc_connection *connection)
{
	ssize_t count = inbox_receive(&connection->inbox, connection->socket);
	if (count > 0 || (count < 0 && errno == EAGAIN))
		return;
	connection->input_ended = true;
	if (inbox_has_unfinished_line(&connection->inbox))
		log_client("the last line was not run: input ended before its newline");
}

static void deliver_lines(struct ipc_connection *connection)
{
	const struct ipc_handlers *handlers = &connection->set->handlers;
	int64_t deadline = monotonic_now() + SLICE_TIME;
	for (int count = 0; count < SLICE_LINES && can_deliver(connection); count++) {
		if (count > 0 && monotonic_now() > deadline)
			break;
		struct inbox_line line;
		enum inbox_result result = inbox_next(&connection->inbox, &line);
		if (result == INBOX_LINE)
			handlers->line(connection->client, line.text, line.length);
		else if (result == INBOX_TOO_LONG)
			handlers->line_too_long(connection->client);
		inbox_release(&connection->inbox);
	}
}

/* A lone request costs one read and one write; a burst shares them. */
static void take_turn(struct ipc_connection *connection)
{
	connection->in_turn = true;
	deliver_lines(connection);
	connection->in_turn = false;

	flush(connection);
	if (is_over(connection))
		end_connection(connection);
	else
		watch(connection);
}

static int handle_io(sd_event_source *source, int socket, uint32_t events, void *data)
{
	struct ipc_connection *connection = data;
	if (events & (EPOLLHUP | EPOLLERR))
		lose_peer(connection);
	if (events & EPOLLOUT)
		connection->socket_full = false;
	if (events & ~EPOLLOUT && wants_input(connection))
		receive(connection);
	take_turn(connection);
	return 0;
}

static int handle_resume(sd_event_source *source, uint64_t time, void *data)
{
	take_turn(data);
	return 0;
}

static int add_sources(struct ipc_connection *connection, sd_event *loop)
{
	int result = sd_event_add_io(loop, &connection->io, connection->socket, EPOLLIN, handle_io,
	                             connection);
	if (result < 0)
		return result;
	result = sd_event_add_time(loop, &connection->resume, CLOCK_MONOTONIC, 0, 1, handle_resume,
	                           connection);
	if (result < 0)
		return result;
	return sd_event_source_set_enabled(connection->resume, SD_EVENT_OFF);
}

int connection_set_add(struct connection_set *set, int socket)
{
	struct ipc_connection *connection = xcalloc(1, sizeof(*connection));
	connection->set = set;
	connection->socket = socket;
	outbox_init(&connection->outbox);
	list_append(&set->connections, &connection->link);
	set->count++;

	int result = add_sources(connection, set->loop);
	if (result < 0) {
		connection_destroy(connection);
		return result;
	}
	connection->client = set->handlers.connected(set->data, connection);
	return 0;
}

void connection_set_close_all(struct connection_set *set)
{
	list_for_each_safe(struct ipc_connection, connection, &set->connections, link)
		end_connection(connection);
}

void ipc_send(struct ipc_connection *connection, const char *text, size_t length)
{
	if (connection->peer_gone)
		return;
	if (!outbox_add_line(&connection->outbox, text, length)) {
		log_client("dropping a client that has left %zu bytes of replies and events unread",
		           connection->outbox.queued + length);
		drop(connection);
	}
	settle(connection);
}

void ipc_set_paused(struct ipc_connection *connection, bool paused)
{
	connection->paused = paused;
	settle(connection);
}

void ipc_set_owing(struct ipc_connection *connection, bool owing)
{
	connection->owing = owing;
	settle(connection);
}

void ipc_set_busy(struct ipc_connection *connection, bool busy)
{
	connection->busy = busy;
	settle(connection);
}

bool ipc_take_descriptors(struct ipc_connection *connection, int *descriptors, size_t count)
{
	return inbox_take_descriptors(&connection->inbox, descriptors, count);
}
