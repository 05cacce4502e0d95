#include "ipc/connection.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/log.h"
#include "base/loop.h"
#include "base/timer.h"
#include "ipc/inbox.h"
#include "ipc/outbox.h"

/*
 * What one connection may have of a turn of the loop. Those with lines left over divide it, so that
 * input and other clients wait about as long for many flooders as for one.
 */
#define SLICE_LINES 1024
#define SLICE_TIME (2 * NS_PER_MS)

struct ipc_connection {
	struct share share;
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
	size_t line_length; /* of the current one */

	bool paused, owing, busy, holds_line;
	bool in_turn;     /* writing and watching are left to the end of the turn */
	bool socket_full; /* until EPOLLOUT */
	bool input_ended;
	bool peer_gone; /* it reads no more, but its lines may still be waiting */
	bool dropped;   /* its lines are not run either */
};

static void connection_destroy(struct ipc_connection *connection)
{
	usage_remove(&connection->set->usage, &connection->share);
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

static void drop_saying(struct ipc_connection *connection, const char *reason)
{
	log_client("dropping a client, process %d: %s", (int)connection->share.process, reason);
	/* Otherwise the socket may be in the middle of a line. */
	if (connection->outbox.queued == 0)
		connection_say_why(connection->socket, reason);
	drop(connection);
}

static bool takes_lines(const struct ipc_connection *connection)
{
	return !connection->paused && !connection->holds_line && !connection->dropped &&
	       !outbox_is_full(&connection->outbox);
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
	if (connection->holds_line)
		return connection->dropped;
	return !connection->paused && (finished || connection->dropped);
}

static void account(struct ipc_connection *connection)
{
	struct usage *usage = &connection->set->usage;
	const struct inbox *inbox = &connection->inbox;
	size_t bytes = inbox->end - inbox->start + connection->outbox.queued +
	               (connection->holds_line ? connection->line_length : 0);
	usage_set(usage, &connection->share, SUPPLY_BYTES, connection->dropped ? 0 : bytes);
	usage_set(usage, &connection->share, SUPPLY_DESCRIPTORS, 1 + inbox->descriptors.count);
	usage_set(usage, &connection->share, SUPPLY_TURNS, can_deliver(connection));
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
	account(connection);
}

static void keep_to_budget(struct connection_set *set)
{
	struct share *share;
	while ((share = usage_find_excess(&set->usage, SUPPLY_BYTES, IPC_MAX_HELD))) {
		struct ipc_connection *greedy = CONTAINER_OF(share, struct ipc_connection, share);
		char reason[96];
		snprintf(reason, sizeof(reason),
		         "all clients' unfinished lines and unread replies may take at most %d MiB",
		         IPC_MAX_HELD >> 20);
		drop_saying(greedy, reason);
		watch(greedy);
	}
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
	keep_to_budget(connection->set);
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
	int sharers = (int)MAX(connection->set->usage.total[SUPPLY_TURNS], 1);
	int64_t deadline = monotonic_now() + SLICE_TIME / sharers;
	for (int count = 0; count < SLICE_LINES / sharers && can_deliver(connection); count++) {
		if (count > 0 && monotonic_now() > deadline)
			break;
		struct inbox_line line;
		enum inbox_result result = inbox_next(&connection->inbox, &line);
		connection->line_length = line.length;
		if (result == INBOX_LINE)
			handlers->line(connection->client, line.text, line.length);
		else if (result == INBOX_TOO_LONG)
			handlers->line_too_long(connection->client);
		if (!connection->holds_line)
			inbox_release(&connection->inbox);
	}
}

/* A lone request costs one read and one write; a burst shares them. */
static void take_turn(void *data)
{
	struct ipc_connection *connection = data;
	connection->in_turn = true;
	deliver_lines(connection);
	connection->in_turn = false;

	flush(connection);
	if (is_over(connection)) {
		end_connection(connection);
		return;
	}
	watch(connection);
	keep_to_budget(connection->set);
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
	loop_hand_off(take_turn, connection);
	return 0;
}

static int handle_resume(sd_event_source *source, uint64_t time, void *data)
{
	loop_hand_off(take_turn, data);
	return 0;
}

int connection_set_add(struct connection_set *set, int socket, pid_t process)
{
	struct ipc_connection *connection = xcalloc(1, sizeof(*connection));
	connection->set = set;
	connection->socket = socket;
	outbox_init(&connection->outbox);
	usage_add(&set->usage, &connection->share, process);
	account(connection);

	connection->resume = add_timer(set->loop, handle_resume, connection);
	sd_event_source_set_enabled(connection->resume, SD_EVENT_OFF);
	sd_event_source_set_time(connection->resume, 0);
	int result =
		sd_event_add_io(set->loop, &connection->io, socket, EPOLLIN, handle_io, connection);
	if (result < 0) {
		connection_destroy(connection);
		return result;
	}
	connection->client = set->handlers.connected(set->data, connection);
	return 0;
}

void connection_say_why(int socket, const char *reason)
{
	char *line = xasprintf("{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32000,"
	                       "\"message\":\"%s\"}}\n",
	                       reason);
	send(socket, line, strlen(line), MSG_DONTWAIT | MSG_NOSIGNAL);
	free(line);
}

void connection_evict(struct share *share, const char *reason)
{
	struct ipc_connection *connection = CONTAINER_OF(share, struct ipc_connection, share);
	drop_saying(connection, reason);
	end_connection(connection);
}

void connection_set_close_all(struct connection_set *set)
{
	list_for_each_safe(struct ipc_connection, connection, &set->usage.shares, share.link)
		end_connection(connection);
}

static void settle_sending(struct ipc_connection *connection, bool is_queued, size_t length)
{
	if (!is_queued) {
		log_client("dropping a client that has left %zu bytes of replies and events unread",
		           connection->outbox.queued + length);
		drop(connection);
	}
	settle(connection);
}

void ipc_send(struct ipc_connection *connection, const char *text, size_t length)
{
	if (!connection->peer_gone)
		settle_sending(connection, outbox_add_line(&connection->outbox, text, length),
		               length);
}

void ipc_reply(struct ipc_connection *connection, char *text, size_t length)
{
	if (connection->peer_gone) {
		free(text);
		return;
	}
	settle_sending(connection, outbox_take_line(&connection->outbox, text, length), length);
	/* No further reply would share this write, and the peer need not wait while we tidy up. */
	if (connection->in_turn && inbox_is_drained(&connection->inbox))
		flush(connection);
}

uid_t ipc_peer_user(const struct ipc_connection *connection)
{
	struct ucred peer = { .uid = (uid_t)-1 };
	getsockopt(connection->socket, SOL_SOCKET, SO_PEERCRED, &peer,
	           &(socklen_t){ sizeof(peer) });
	return peer.uid;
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

void *ipc_hold_line(struct ipc_connection *connection)
{
	connection->holds_line = true;
	return inbox_give_line(&connection->inbox);
}

void ipc_release_line(struct ipc_connection *connection)
{
	connection->holds_line = false;
	inbox_release(&connection->inbox);
	settle(connection);
}

bool ipc_lost_descriptors(const struct ipc_connection *connection)
{
	return connection->inbox.has_lost;
}

bool ipc_take_descriptors(struct ipc_connection *connection, int *descriptors, size_t count)
{
	return inbox_take_descriptors(&connection->inbox, descriptors, count);
}
