#ifndef TESTS_IPC_FIXTURE_H
#define TESTS_IPC_FIXTURE_H

#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/alloc.h"
#include "ipc/ipc.h"
#include "scratch.h"
#include "unit.h"

/* A server on the test's own thread, which records what its handlers are told. */
struct client {
	int socket; /* the peer's end */
	struct ipc_connection *connection;
	void (*react)(struct client *client, const char *text, size_t length);
	char transcript[256]; /* short lines, each followed by '|' */
	size_t lines, last_length, too_long, closed;
};

static sd_event *loop;
static struct ipc_server *server;
static struct client clients[IPC_MAX_CLIENTS + 1];
static size_t accepted, dialled;

static inline void *handle_connected(void *data, struct ipc_connection *connection)
{
	clients[accepted].connection = connection;
	return &clients[accepted++];
}

static inline void handle_line(void *data, const char *text, size_t length)
{
	struct client *client = data;
	size_t used = strlen(client->transcript);
	if (used + length + 2 <= sizeof(client->transcript))
		memcpy(mempcpy(client->transcript + used, text, length), "|", 2);
	client->lines++;
	client->last_length = length;
	if (client->react)
		client->react(client, text, length);
}

static inline void handle_line_too_long(void *data)
{
	((struct client *)data)->too_long++;
}

static inline void handle_closed(void *data)
{
	((struct client *)data)->closed++;
}

static const struct ipc_handlers handlers = {
	.connected = handle_connected,
	.line = handle_line,
	.line_too_long = handle_line_too_long,
	.closed = handle_closed,
};

static inline void start_server(void)
{
	scratch_enter();
	ck_assert_int_ge(sd_event_new(&loop), 0);
	struct error error;
	server = ipc_server_create(loop, "socket", &handlers, NULL, &error);
	ck_assert_msg(server, "%s", error.message);
}

static inline void stop_server(void)
{
	ipc_server_destroy(server);
	for (size_t i = 0; i < accepted; i++)
		ck_assert_uint_eq(clients[i].closed, 1);
	sd_event_unref(loop);
	scratch_leave();
}

/* Fails if the loop spins. */
static inline void run_until_idle(void)
{
	for (int turns = 0; sd_event_run(loop, 0) > 0; turns++)
		ck_assert_int_lt(turns, 10000);
}

static inline int dial(void)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = "socket" };
	int peer = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
	ck_assert_int_eq(connect(peer, (struct sockaddr *)&address, sizeof(address)), 0);
	return peer;
}

static inline struct client *add_client(void)
{
	struct client *client = &clients[dialled++];
	client->socket = dial();
	run_until_idle();
	ck_assert_ptr_nonnull(client->connection);
	return client;
}

/* Writes without running the loop. */
static inline void put(struct client *client, const char *text)
{
	ck_assert_int_eq(write(client->socket, text, strlen(text)), (ssize_t)strlen(text));
}

static inline void say(struct client *client, const char *text)
{
	put(client, text);
	run_until_idle();
}

static inline const char *hear(int peer)
{
	static char text[256];
	ssize_t count = read(peer, text, sizeof(text) - 1);
	text[MAX(count, 0)] = '\0';
	return count == 0 ? "(end)" : text;
}

static inline void echo(struct client *client, const char *text, size_t length)
{
	ipc_send(client->connection, text, length);
}

#endif
