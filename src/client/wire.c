#include "client/wire.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"

#define READ_SIZE 65536

struct outgoing {
	struct list link;
	char *text;
	size_t length, sent;
	size_t descriptor_count;
	int descriptors[];
};

void wire_init(struct wire *wire)
{
	*wire = (struct wire){ .socket = -1 };
	list_init(&wire->output);
}

static void close_descriptors(struct outgoing *line)
{
	while (line->descriptor_count > 0)
		close(line->descriptors[--line->descriptor_count]);
}

static void outgoing_destroy(struct outgoing *line)
{
	list_remove(&line->link);
	close_descriptors(line);
	free(line->text);
	free(line);
}

static void drop_output(struct wire *wire)
{
	list_for_each_safe(struct outgoing, line, &wire->output, link)
		outgoing_destroy(line);
	wire->unsent = 0;
}

void wire_hang_up(struct wire *wire)
{
	drop_output(wire);
	shutdown(wire->socket, SHUT_RDWR);
}

void wire_close(struct wire *wire)
{
	drop_output(wire);
	if (wire->socket >= 0)
		close(wire->socket);
	array_finish(&wire->input);
	wire_init(wire);
}

static const char *connect_advice(int cause)
{
	switch (cause) {
	case EACCES:
	case EPERM:
		return "join the group that owns the socket, then log in again";
	case EAGAIN:
		return "it accepts no connections, so see whether it is stopped";
	case ECONNREFUSED:
		return "nothing listens there, so start scanstaged";
	default:
		return "start scanstaged or its service (sudo systemctl start scanstage), "
		       "or name its socket in SCANSTAGE_SOCKET";
	}
}

bool wire_connect(struct wire *wire, const char *path, int64_t patience, struct error *error)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	size_t length = strlen(path);
	/* An empty path would name an abstract socket, which anyone may own. */
	if (length == 0 || length >= sizeof(address.sun_path))
		return error_set(error, "a socket's path must have 1 to %zu bytes",
		                 sizeof(address.sun_path) - 1);
	memcpy(address.sun_path, path, length);

	wire->socket = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (wire->socket < 0)
		return error_set(error, "%s", strerror(errno));
	/* This is for a full backlog alone, since no other call blocks. */
	struct timeval limit = { (time_t)(patience / NS_PER_SECOND),
		                 (suseconds_t)(patience % NS_PER_SECOND / NS_PER_US) };
	setsockopt(wire->socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit));
	if (TEMP_FAILURE_RETRY(
		    connect(wire->socket, (struct sockaddr *)&address, sizeof(address))) == 0)
		return true;

	int cause = errno;
	wire_close(wire);
	return error_set(error, "%s; %s", strerror(cause), connect_advice(cause));
}

ssize_t wire_send_part(int socket, const char *text, size_t length, const int *descriptors,
                       size_t count, int flags)
{
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(WIRE_MAX_DESCRIPTORS * sizeof(int))];
	} control;
	struct iovec data = { .iov_base = (char *)text, .iov_len = length };
	struct msghdr message = { .msg_iov = &data, .msg_iovlen = 1 };

	if (count > 0) {
		message.msg_control = &control;
		message.msg_controllen = CMSG_SPACE(count * sizeof(int));
		memset(&control, 0, message.msg_controllen);
		control.header.cmsg_level = SOL_SOCKET;
		control.header.cmsg_type = SCM_RIGHTS;
		control.header.cmsg_len = CMSG_LEN(count * sizeof(int));
		memcpy(CMSG_DATA(&control.header), descriptors, count * sizeof(int));
	}
	return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL | flags));
}

void wire_queue(struct wire *wire, char *text, const int *descriptors, size_t count)
{
	struct outgoing *line = xcalloc(1, sizeof(*line) + count * sizeof(int));
	line->text = text;
	line->length = strlen(text);
	line->descriptor_count = count;
	memcpy(line->descriptors, descriptors, count * sizeof(int));
	list_append(&wire->output, &line->link);
	wire->unsent += line->length;
}

bool wire_flush(struct wire *wire, struct error *error)
{
	list_for_each_safe(struct outgoing, line, &wire->output, link) {
		while (line->sent < line->length) {
			ssize_t sent = wire_send_part(wire->socket, line->text + line->sent,
			                              line->length - line->sent, line->descriptors,
			                              line->descriptor_count, MSG_DONTWAIT);
			if (sent < 0)
				return errno == EAGAIN || error_set(error, "%s", strerror(errno));
			close_descriptors(line);
			line->sent += (size_t)sent;
			wire->unsent -= (size_t)sent;
		}
		outgoing_destroy(line);
	}
	return true;
}

const char *wire_take_line(struct wire *wire)
{
	if (wire->searched == wire->input.count)
		return NULL;
	char *input = wire->input.items;
	char *end = memchr(input + wire->searched, '\n', wire->input.count - wire->searched);
	if (!end) {
		wire->searched = wire->input.count;
		return NULL;
	}
	const char *line = input + wire->consumed;
	*end = '\0';
	wire->consumed = wire->searched = (size_t)(end + 1 - input);
	return line;
}

static void drop_consumed(struct wire *wire)
{
	if (wire->consumed == 0)
		return;
	wire->input.count -= wire->consumed;
	wire->searched -= wire->consumed;
	memmove(wire->input.items, wire->input.items + wire->consumed, wire->input.count);
	wire->consumed = 0;
}

enum wire_result wire_read(struct wire *wire, struct error *error)
{
	drop_consumed(wire);
	array_reserve(&wire->input, wire->input.count + READ_SIZE);
	ssize_t length =
		recv(wire->socket, wire->input.items + wire->input.count, READ_SIZE, MSG_DONTWAIT);
	if (length > 0) {
		wire->input.count += (size_t)length;
		return WIRE_OK;
	}
	if (length < 0 && errno == EAGAIN)
		return WIRE_EMPTY;
	error_format(error, "%s", length ? strerror(errno) : "it closed the connection");
	return WIRE_BROKEN;
}

static int ms_until(int64_t deadline)
{
	if (deadline == WIRE_NO_DEADLINE)
		return -1;
	int64_t left = deadline - monotonic_now();
	return left > 0 ? (int)((left + NS_PER_MS - 1) / NS_PER_MS) : 0;
}

bool wire_wait(struct wire *wire, int64_t deadline)
{
	struct pollfd wish = { .fd = wire->socket,
		               .events = POLLIN | (wire->unsent ? POLLOUT : 0) };
	return TEMP_FAILURE_RETRY(poll(&wish, 1, ms_until(deadline))) != 0;
}
