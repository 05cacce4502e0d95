#include "client/wire.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/clock.h"

#define READ_SIZE 65536

void wire_init(struct wire *wire)
{
	*wire = (struct wire){ .socket = -1 };
}

void wire_close(struct wire *wire)
{
	if (wire->socket >= 0)
		close(wire->socket);
	array_finish(&wire->input);
	wire_init(wire);
}

static const char *connect_cure(int cause)
{
	switch (cause) {
	case EACCES:
	case EPERM:
		return "join the group that owns the socket, then log in again";
	case ECONNREFUSED:
		return "nothing listens there, so start scanstaged";
	default:
		return "start scanstaged, or name its socket in SCANSTAGE_SOCKET";
	}
}

bool wire_connect(struct wire *wire, const char *path, struct error *error)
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
	if (TEMP_FAILURE_RETRY(
		    connect(wire->socket, (struct sockaddr *)&address, sizeof(address))) == 0)
		return true;

	int cause = errno;
	wire_close(wire);
	return error_set(error, "%s; %s", strerror(cause), connect_cure(cause));
}

ssize_t wire_send_part(int socket, const char *text, size_t length, const int *descriptors,
                       size_t count)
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
	return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL));
}

bool wire_send(struct wire *wire, const char *text, const int *descriptors, size_t count,
               struct error *error)
{
	for (size_t left = strlen(text); left > 0; count = 0) {
		ssize_t sent = wire_send_part(wire->socket, text, left, descriptors, count);
		if (sent < 0)
			return error_set(error, "%s", strerror(errno));
		text += sent;
		left -= (size_t)sent;
	}
	return true;
}

static const char *take_line(struct wire *wire)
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

static bool read_more(struct wire *wire, struct error *error)
{
	drop_consumed(wire);
	array_reserve(&wire->input, wire->input.count + READ_SIZE);
	ssize_t length = TEMP_FAILURE_RETRY(
		read(wire->socket, wire->input.items + wire->input.count, READ_SIZE));
	if (length <= 0)
		return error_set(error, "%s",
		                 length ? strerror(errno) : "it closed the connection");
	wire->input.count += (size_t)length;
	return true;
}

static int poll_until(int socket, int64_t deadline)
{
	int64_t left = deadline - monotonic_now();
	int timeout_ms = left > 0 ? (int)((left + NS_PER_MS - 1) / NS_PER_MS) : 0;
	return poll(&(struct pollfd){ .fd = socket, .events = POLLIN }, 1, timeout_ms);
}

enum wire_result wire_receive(struct wire *wire, int64_t deadline, const char **line,
                              struct error *error)
{
	while (!(*line = take_line(wire))) {
		if (deadline != WIRE_NO_DEADLINE &&
		    TEMP_FAILURE_RETRY(poll_until(wire->socket, deadline)) == 0)
			return WIRE_TIMEOUT;
		if (!read_more(wire, error))
			return WIRE_BROKEN;
	}
	return WIRE_LINE;
}
