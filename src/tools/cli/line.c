#include "tools/cli/line.h"

#include <poll.h>

#include "base/clock.h"
#include "client/request_line.h"

enum outcome {
	GOT_MESSAGE,
	GOT_DEADLINE,
	GOT_NOTHING, /* a signal, or a failure */
};

bool line_open(struct line *line, const char *socket_path)
{
	*line = (struct line){ .socket_path = socket_path };
	wire_init(&line->wire);
	if (wire_connect(&line->wire, socket_path, &line->error))
		return true;
	line->status = EXIT_UNREACHABLE;
	return error_prefix(&line->error, "cannot reach the daemon at %s", socket_path);
}

void line_close(struct line *line)
{
	wire_close(&line->wire);
}

static enum outcome lose(struct line *line)
{
	line->status = EXIT_UNREACHABLE;
	error_add_context(&line->error, "lost the daemon at %s", line->socket_path);
	return GOT_NOTHING;
}

static enum outcome receive(struct line *line, int64_t deadline, json_t **message)
{
	const char *text;
	while (!(text = wire_take_line(&line->wire))) {
		int64_t left = MAX(deadline - monotonic_now(), 0);
		struct timespec patience = { (time_t)(left / NS_PER_SECOND),
			                     (long)(left % NS_PER_SECOND) };
		int ready = ppoll(&(struct pollfd){ .fd = line->wire.socket, .events = POLLIN }, 1,
		                  deadline == WIRE_NO_DEADLINE ? NULL : &patience, line->wait_mask);
		if (ready <= 0)
			return ready == 0 ? GOT_DEADLINE : GOT_NOTHING;
		if (wire_read(&line->wire, &line->error) == WIRE_BROKEN)
			return lose(line);
	}
	*message = json_loads(text, JSON_ALLOW_NUL, NULL);
	if (!*message) {
		error_format(&line->error, "what it sent is not JSON");
		return lose(line);
	}
	json_unpack(*message, "{s{sF}}", "params", "time", &line->frame_ms);
	return GOT_MESSAGE;
}

static json_t *read_reply(struct line *line, json_t *reply)
{
	json_t *result = json_incref(json_object_get(reply, "result"));
	if (!result) {
		const char *message = "the daemon refused, and gave no reason";
		json_unpack(reply, "{s{ss}}", "error", "message", &message);
		error_format(&line->error, "%s", message);
		line->status = EXIT_REFUSED;
	}
	json_decref(reply);
	return result;
}

json_t *line_call(struct line *line, const char *method, json_t *params, int64_t deadline)
{
	line->status = EXIT_DONE;
	char *request = request_line(1, method, params, &line->error);
	bool is_sent = request && wire_send(&line->wire, request, &line->error);
	free(request);
	json_decref(params);
	if (!is_sent)
		lose(line);
	for (json_t *message; is_sent && receive(line, deadline, &message) == GOT_MESSAGE;) {
		if (!json_object_get(message, "method"))
			return read_reply(line, message);
		json_decref(message);
	}
	return NULL;
}

bool line_wait(struct line *line, int64_t deadline, double frame_ms)
{
	enum outcome outcome = GOT_MESSAGE;
	while (outcome == GOT_MESSAGE && line->frame_ms < frame_ms) {
		json_t *message = NULL;
		outcome = receive(line, deadline, &message);
		json_decref(message);
	}
	return outcome != GOT_NOTHING;
}
