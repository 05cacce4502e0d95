#include "tools/cli/lease.h"

#include <err.h>
#include <jansson.h>
#include <poll.h>

#include "base/clock.h"
#include "client/request_line.h"

#define PATIENCE (10 * NS_PER_SECOND) /* enough for a daemon that its socket has to start */
#define RETRY_MS 250

static void warn_once(struct lease *lease, const char *cause)
{
	if (!lease->has_warned)
		warnx("the display is not lent: %s; running the program all the same", cause);
	lease->has_warned = true;
}

static void lose_daemon(struct lease *lease, struct error *error)
{
	wire_close(&lease->wire);
	lease->state = LEASE_WANTED;
	error_add_context(error, "%s", lease->socket_path);
	warn_once(lease, error->message);
}

static void ask(struct lease *lease)
{
	struct error error;
	lease->state = LEASE_ASKED;
	if ((lease->wire.socket < 0 && !wire_connect(&lease->wire, lease->socket_path, &error)) ||
	    !wire_send(&lease->wire, lease->request, &error))
		lose_daemon(lease, &error);
}

static void hear(struct lease *lease, int64_t patience)
{
	struct error error;
	const char *line;
	enum wire_result result =
		wire_receive(&lease->wire, monotonic_now() + patience, &line, &error);
	if (result == WIRE_BROKEN)
		lose_daemon(lease, &error);
	if (result != WIRE_OK)
		return;

	json_t *reply = json_loads(line, 0, NULL);
	const char *refusal = "the daemon's answer is not JSON-RPC";
	json_unpack(reply, "{s:{s:s}}", "error", "message", &refusal);
	lease->state = json_object_get(reply, "result") ? LEASE_HELD : LEASE_WANTED;
	if (lease->state == LEASE_WANTED)
		warn_once(lease, refusal);
	json_decref(reply);
}

/* NULL if `output` is not UTF-8. */
static char *format_release(const char *output)
{
	struct error error;
	json_t *params = json_pack("{ss*}", "output", output);
	char *line = params ? request_line(1, "release", params, &error) : NULL;
	json_decref(params);
	return line;
}

void lease_init(struct lease *lease, const char *socket_path, const char *output)
{
	*lease = (struct lease){ .socket_path = socket_path, .request = format_release(output) };
	wire_init(&lease->wire);
	if (lease->request)
		ask(lease);
	else
		warn_once(lease, "the output's name is not UTF-8 text");
	if (lease->state == LEASE_ASKED)
		hear(lease, PATIENCE);
	if (lease->state == LEASE_ASKED)
		warn_once(lease, "the daemon does not answer");
	/* From here on the terminal is the program's. */
	lease->has_warned = true;
}

void lease_keep_until(struct lease *lease, int descriptor)
{
	struct pollfd watched[2] = { { .fd = descriptor, .events = POLLIN } };
	while (!watched[0].revents) {
		watched[1] = (struct pollfd){ .fd = lease->wire.socket, .events = POLLIN };
		bool retries = lease->state == LEASE_WANTED && lease->request;
		if (poll(watched, LENGTH(watched), retries ? RETRY_MS : -1) == 0)
			ask(lease);
		else if (watched[1].revents)
			hear(lease, RETRY_MS * NS_PER_MS);
	}
}

/* Closing would end the loan too, but the caller's next command might then come before that. */
void lease_finish(struct lease *lease)
{
	struct error error;
	if (lease->state == LEASE_HELD &&
	    wire_send(&lease->wire, "{\"id\":2,\"method\":\"acquire\"}\n", &error))
		hear(lease, PATIENCE);
	wire_close(&lease->wire);
	free(lease->request);
}
