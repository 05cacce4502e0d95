#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/descriptor.h"
#include "base/log.h"
#include "base/timer.h"
#include "ipc/connection.h"
#include "ipc/listener.h"

#define RETRY_DELAY (100 * NS_PER_MS)
#define QUOTE(text) #text
#define SPELL(number) QUOTE(number)

struct ipc_server {
	struct listener listener;
	struct connection_set clients;
	sd_event_source *io, *retry;
	bool complained; /* since the last client that got in */
};

static void complain(struct ipc_server *server, const char *cause)
{
	if (!server->complained)
		log_error("cannot accept a client: %s", cause);
	server->complained = true;
}

/* The client stays in the backlog, which would wake the loop again at once. */
static void back_off(struct ipc_server *server)
{
	sd_event_source_set_enabled(server->io, SD_EVENT_OFF);
	start_timer(server->retry, RETRY_DELAY);
}

static int handle_retry(sd_event_source *source, uint64_t time, void *data)
{
	struct ipc_server *server = data;
	if (sd_event_source_set_enabled(server->io, SD_EVENT_ON) < 0)
		back_off(server);
	return 0;
}

/* Processes that we cannot see, as from another PID namespace, count as one. */
static pid_t process_at(int socket)
{
	struct ucred peer = { 0 };
	socklen_t size = sizeof(peer);
	getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	return peer.pid;
}

static bool make_room(struct ipc_server *server, enum supply supply, pid_t process,
                      const char *reason)
{
	struct share *hoarder = usage_find_hoarder(&server->clients.usage, supply, process);
	if (hoarder)
		connection_evict(hoarder, reason);
	return hoarder;
}

/* Returns NULL if there is room for the client, whose socket it may move, and otherwise why not. */
static const char *find_room(struct ipc_server *server, int *socket, pid_t process)
{
	static const char no_places[] =
		"too many clients: at most " SPELL(IPC_MAX_CLIENTS) " may be connected";
	static const char no_descriptors[] =
		"the daemon has too many files open; try again, or raise its LimitNOFILE";
	if (server->clients.usage.total[SUPPLY_PLACES] == IPC_MAX_CLIENTS &&
	    !make_room(server, SUPPLY_PLACES, process, no_places))
		return no_places;
	if (!descriptor_is_reserved(*socket))
		return NULL;
	int moved = descriptor_copy(*socket);
	if (moved < 0 && make_room(server, SUPPLY_DESCRIPTORS, process, no_descriptors))
		moved = descriptor_copy(*socket);
	if (moved < 0)
		return no_descriptors;
	close(*socket);
	*socket = moved;
	return NULL;
}

static void admit(struct ipc_server *server, int socket)
{
	pid_t process = process_at(socket);
	const char *refusal = find_room(server, &socket, process);
	if (refusal) {
		connection_say_why(socket, refusal);
		close(socket);
		complain(server, refusal);
		return;
	}
	int result = connection_set_add(&server->clients, socket, process);
	if (result < 0)
		complain(server, strerror(-result));
	else
		server->complained = false;
}

static int handle_io(sd_event_source *source, int listening, uint32_t events, void *data)
{
	struct ipc_server *server = data;
	int socket = accept4(listening, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	if (socket >= 0) {
		admit(server, socket);
	} else if (errno != EAGAIN && errno != ECONNABORTED) {
		complain(server, strerror(errno));
		back_off(server);
	}
	return 0;
}

/* Takes over `listener`. */
static struct ipc_server *serve(sd_event *loop, const struct listener *listener,
                                const struct ipc_handlers *handlers, void *data,
                                struct error *error)
{
	struct ipc_server *server = xcalloc(1, sizeof(*server));
	server->listener = *listener;
	server->clients =
		(struct connection_set){ .loop = loop, .handlers = *handlers, .data = data };
	list_init(&server->clients.usage.shares);

	/* Made now, since a loop's first timer needs a descriptor. */
	server->retry = add_timer(loop, handle_retry, server);
	int result = fcntl(listener->socket, F_SETFL, O_NONBLOCK) < 0
	                     ? -errno
	                     : sd_event_add_io(loop, &server->io, listener->socket, EPOLLIN,
	                                       handle_io, server);
	if (result < 0) {
		error_format(error, "cannot watch the socket: %s", strerror(-result));
		ipc_server_destroy(server);
		return NULL;
	}
	return server;
}

struct ipc_server *ipc_server_create(sd_event *loop, const char *path,
                                     const struct ipc_handlers *handlers, void *data,
                                     struct error *error)
{
	struct listener listener;
	if (!listener_init(&listener, path, error))
		return NULL;
	return serve(loop, &listener, handlers, data, error);
}

struct ipc_server *ipc_server_adopt(sd_event *loop, int socket, const struct ipc_handlers *handlers,
                                    void *data, struct error *error)
{
	return serve(loop, &(struct listener){ .socket = socket }, handlers, data, error);
}

void ipc_server_destroy(struct ipc_server *server)
{
	if (!server)
		return;
	connection_set_close_all(&server->clients);
	sd_event_source_disable_unref(server->io);
	sd_event_source_disable_unref(server->retry);
	listener_finish(&server->listener);
	free(server);
}
