#include "tools/view/link.h"

#include <err.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "client/request_line.h"

void link_init(struct link *link, const char *path)
{
	*link = (struct link){ .path = path, .cut_event = eventfd(0, EFD_CLOEXEC) };
	if (link->cut_event < 0)
		err(EXIT_FAILURE, "eventfd");
	wire_init(&link->wire);
}

void link_finish(struct link *link)
{
	wire_close(&link->wire);
	close(link->cut_event);
}

bool link_connect(struct link *link, struct error *error)
{
	wire_close(&link->wire);
	return wire_connect(&link->wire, link->path, error);
}

static enum link_result await(struct link *link, short events, int64_t deadline,
                              struct error *error)
{
	struct pollfd watched[] = { { link->wire.socket, events, 0 },
		                    { link->cut_event, POLLIN, 0 } };
	int ready;
	do {
		int64_t left = MAX(deadline - monotonic_now(), 0);
		struct timespec timeout = { left / NS_PER_SECOND, left % NS_PER_SECOND };
		ready = ppoll(watched, LENGTH(watched),
		              deadline == WIRE_NO_DEADLINE ? NULL : &timeout, NULL);
	} while (ready < 0);
	if (!watched[1].revents)
		return ready ? LINK_OK : LINK_TIMEOUT;
	error_format(error, "the viewer is closing");
	return LINK_BROKEN;
}

bool link_send(struct link *link, const char *method, json_t *params, bool wants_reply,
               struct error *error)
{
	if (link->wire.socket < 0)
		return error_set(error, "not connected");
	char *line = request_line(wants_reply ? 1 : 0, method, params, error);
	if (!line)
		return false;
	/* A socket that polls as writable has room for so short a line. */
	bool sent = await(link, POLLOUT, WIRE_NO_DEADLINE, error) == LINK_OK &&
	            wire_send(&link->wire, line, error);
	free(line);
	return sent;
}

/* Jansson reads a string a byte at a time, which for a picture costs more than all the rest. */
static json_t *parse(struct link *link, const char *line)
{
	static const char key[] = "\"data\":\"";
	const char *found = strstr(line, key);
	link->data = found ? found + strlen(key) : "";
	link->data_length = (size_t)(strchrnul(link->data, '"') - link->data);
	if (!found)
		return json_loads(line, 0, NULL);
	char *rest =
		xasprintf("%.*s%s", (int)(link->data - line), line, link->data + link->data_length);
	json_t *message = json_loads(rest, 0, NULL);
	free(rest);
	return message;
}

enum link_result link_receive(struct link *link, int64_t deadline, json_t **message,
                              struct error *error)
{
	const char *line;
	enum wire_result received;
	while ((received = wire_receive(&link->wire, 0, &line, error)) == WIRE_TIMEOUT) {
		enum link_result result = await(link, POLLIN, deadline, error);
		if (result != LINK_OK)
			return result;
	}
	if (received == WIRE_BROKEN)
		return LINK_BROKEN;
	*message = parse(link, line);
	if (*message)
		return LINK_OK;
	error_format(error, "what it sent is not JSON");
	return LINK_BROKEN;
}

void link_cut(struct link *link)
{
	eventfd_write(link->cut_event, 1);
}

bool link_rest(struct link *link, int ms)
{
	return poll(&(struct pollfd){ link->cut_event, POLLIN, 0 }, 1, ms) <= 0;
}
