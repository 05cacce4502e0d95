#include "ipc/lease_socket.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/descriptor.h"
#include "base/lease_protocol.h"
#include "base/list.h"

/* Anyone can connect, and the descriptors come out of the daemon's reserve. */
#define MAX_CALLERS 16

struct lease_socket {
	sd_event_source *listener;
	char token[LEASE_WORD_LENGTH];
	const struct lease_handlers *handlers;
	void *data;
	struct list callers; /* the oldest first */
	size_t count, holders;
};

struct caller {
	struct list link;
	struct lease_socket *socket;
	sd_event_source *io;
	bool holds_card;
};

/* Closes `file` along with the source, or at once if there is none. */
static int watch_file(sd_event *loop, sd_event_source **source, int file,
                      sd_event_io_handler_t handler, void *data)
{
	int result = sd_event_add_io(loop, source, file, EPOLLIN, handler, data);
	if (result >= 0)
		return sd_event_source_set_io_fd_own(*source, true);
	close(file);
	return result;
}

static void caller_destroy(struct caller *caller)
{
	caller->socket->count--;
	caller->socket->holders -= caller->holds_card;
	list_remove(&caller->link);
	sd_event_source_disable_unref(caller->io);
	free(caller);
}

static void answer(int connection, int lease)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = { 0 };
	struct msghdr message = { .msg_iov = &(struct iovec){ &(char){ 0 }, 1 }, .msg_iovlen = 1 };
	if (lease >= 0) {
		message.msg_control = control;
		message.msg_controllen = sizeof(control);
		*(struct cmsghdr *)control = (struct cmsghdr){ .cmsg_len = CMSG_LEN(sizeof(int)),
			                                       .cmsg_level = SOL_SOCKET,
			                                       .cmsg_type = SCM_RIGHTS };
		memcpy(CMSG_DATA((struct cmsghdr *)control), &lease, sizeof(lease));
	}
	sendmsg(connection, &message, MSG_NOSIGNAL);
	if (lease >= 0)
		close(lease);
}

static int handle_packet(sd_event_source *source, int connection, uint32_t events, void *data)
{
	struct caller *caller = data;
	struct lease_socket *socket = caller->socket;
	char packet[LEASE_MAX_PACKET + 1] = "";
	ssize_t length = recv(connection, packet, LEASE_MAX_PACKET, 0);
	if (caller->holds_card) {
		if (length > 0)
			return 0;
		caller_destroy(caller);
		if (socket->holders == 0)
			socket->handlers->card_returned(socket->data);
		return 0;
	}

	char letter = memcmp(packet, socket->token, LEASE_WORD_LENGTH) == 0
	                      ? packet[LEASE_WORD_LENGTH]
	                      : '\0';
	const char *text = packet + LEASE_WORD_LENGTH + 1;
	caller->holds_card =
		letter == LEASE_WHOLE_CARD && socket->handlers->want_card(socket->data, text);
	socket->holders += caller->holds_card;
	answer(connection, letter == LEASE_OPEN
	                           ? socket->handlers->open(socket->data, strtoull(text, NULL, 10))
	                           : -1);
	if (!caller->holds_card)
		caller_destroy(caller);
	return 0;
}

/* An honest caller whose connection is closed tries again. */
static bool make_room(struct lease_socket *socket)
{
	list_for_each_safe(struct caller, caller, &socket->callers, link)
		if (socket->count == MAX_CALLERS && !caller->holds_card)
			caller_destroy(caller);
	return socket->count < MAX_CALLERS;
}

static int handle_caller(sd_event_source *source, int listener, uint32_t events, void *data)
{
	struct lease_socket *socket = data;
	int connection = accept4(listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	/* A negative result switches off a source that would otherwise spin. */
	if (connection < 0)
		return errno == EAGAIN || errno == ECONNABORTED ? 0 : -errno;
	if (!make_room(socket)) {
		close(connection);
		return 0;
	}
	struct caller *caller = xcalloc(1, sizeof(*caller));
	caller->socket = socket;
	list_append(&socket->callers, &caller->link);
	socket->count++;
	if (watch_file(sd_event_source_get_event(source), &caller->io, connection, handle_packet,
	               caller) < 0)
		caller_destroy(caller);
	return 0;
}

struct lease_socket *lease_socket_create(sd_event *loop, int listener, const char *token,
                                         const struct lease_handlers *handlers, void *data,
                                         struct error *error)
{
	if (strlen(token) != LEASE_WORD_LENGTH ||
	    sd_is_socket_unix(listener, SOCK_SEQPACKET, true, NULL, 0) <= 0) {
		error_format(error, "\"lease\" takes a token and a socket from `scanstage run`");
		return NULL;
	}
	struct lease_socket *socket = xcalloc(1, sizeof(*socket));
	*socket = (struct lease_socket){ .handlers = handlers, .data = data };
	memcpy(socket->token, token, LEASE_WORD_LENGTH);
	list_init(&socket->callers);
	fcntl(listener, F_SETFL, O_NONBLOCK);
	int copy = descriptor_copy(listener);
	int result = copy < 0 ? -EMFILE
	                      : watch_file(loop, &socket->listener, copy, handle_caller, socket);
	if (result >= 0)
		return socket;
	error_format(error, "cannot watch the lease's socket: %s", strerror(-result));
	lease_socket_destroy(socket);
	return NULL;
}

void lease_socket_destroy(struct lease_socket *socket)
{
	if (!socket)
		return;
	list_for_each_safe(struct caller, caller, &socket->callers, link)
		caller_destroy(caller);
	sd_event_source_disable_unref(socket->listener);
	free(socket);
}
