#include "tools/connection.h"

#include <poll.h>
#include <string.h>

#include "base/alloc.h"
#include "base/base64.h"
#include "base/clock.h"
#include "client/client.h"

void connection_init(struct connection *connection, const char *socket_path)
{
	*connection = (struct connection){
		.client = scanstage_create(socket_path),
		.interrupt = -1,
		.status = SCANSTAGE_UNREACHABLE,
	};
}

void connection_finish(struct connection *connection)
{
	scanstage_destroy(connection->client);
	json_decref(connection->result);
	free(connection->data);
}

bool connection_open(struct connection *connection)
{
	return connection_check(connection, scanstage_connect(connection->client));
}

bool connection_check(struct connection *connection, enum scanstage_status status)
{
	connection->status = status;
	return status == SCANSTAGE_OK ||
	       error_set(&connection->error, "%s", scanstage_error(connection->client));
}

enum exit_status connection_exit_status(const struct connection *connection)
{
	if (connection->status == SCANSTAGE_OK)
		return EXIT_DONE;
	if (connection->status == SCANSTAGE_REFUSED)
		return EXIT_REFUSED;
	return connection->status == SCANSTAGE_INVALID ? EXIT_USAGE : EXIT_UNREACHABLE;
}

/* The picture is decoded where it lies, which spares checking and copying megabytes of text. */
static json_t *parse_screenshot(struct connection *connection, const char *text)
{
	const char *key = strstr(text, "\"data\":");
	const char *quote = key ? strchr(key + strlen("\"data\":"), '"') : NULL;
	if (!quote)
		return json_loads(text, 0, NULL);
	const char *data = quote + 1, *end = strchrnul(data, '"');
	if ((end - data) % 4 == 0)
		connection->data =
			base64_decode(data, (size_t)(end - data), &connection->data_size);
	char *rest = xasprintf("%.*s%s", (int)(data - text), text, end);
	json_t *result = json_loads(rest, 0, NULL);
	free(rest);
	return result;
}

static void on_reply(void *data, enum scanstage_status status, const char *text)
{
	struct connection *connection = data;
	connection->status = status;
	if (status != SCANSTAGE_OK) {
		error_format(&connection->error, "%s", text);
		return;
	}
	connection->result = connection->expects_picture
	                             ? parse_screenshot(connection, text)
	                             : json_loads(text, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
	if (!connection->result) {
		connection->status = SCANSTAGE_REFUSED;
		error_format(&connection->error, "the daemon's answer is not JSON");
	}
}

void connection_send(struct connection *connection, const char *method, json_t *params)
{
	json_decref(connection->result);
	free(connection->data);
	connection->result = NULL;
	connection->data = NULL;
	connection->expects_picture = strcmp(method, "screenshot") == 0;
	params = params ? params : json_object();
	if (connection_check(connection,
	                     client_send(connection->client, method, params, on_reply, connection)))
		connection->status = SCANSTAGE_TIMEOUT;
	json_decref(params);
}

bool connection_dispatch(struct connection *connection, int64_t deadline)
{
	struct scanstage *client = connection->client;
	struct pollfd watched[] = {
		{ connection->interrupt, POLLIN, 0 },
		{ connection->status == SCANSTAGE_UNREACHABLE ? -1 : scanstage_fd(client),
		  scanstage_poll_events(client), 0 },
	};
	int64_t left = MAX(deadline - monotonic_now(), 0);
	struct timespec timeout = { (time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND) };
	int ready =
		ppoll(watched, LENGTH(watched), deadline == NO_DEADLINE ? NULL : &timeout, NULL);
	connection->is_interrupted = watched[0].revents;
	if (ready == 0 || connection->is_interrupted)
		return false;

	/* An answer stands even if the daemon then hangs up, which the next dispatch reports. */
	bool is_due = connection->status == SCANSTAGE_TIMEOUT;
	if (scanstage_dispatch(client) != SCANSTAGE_OK && !is_due)
		connection_check(connection, SCANSTAGE_UNREACHABLE);
	return true;
}

json_t *connection_wait(struct connection *connection, int64_t deadline)
{
	while (connection->status == SCANSTAGE_TIMEOUT && connection_dispatch(connection, deadline))
		continue;
	return connection->result;
}

json_t *connection_call(struct connection *connection, const char *method, json_t *params,
                        int64_t deadline)
{
	connection_send(connection, method, params);
	return connection_wait(connection, deadline);
}
