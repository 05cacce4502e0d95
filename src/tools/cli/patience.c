/* An answer may rightly take hours, so a second connection checks that the daemon is alive. */
#include "tools/cli/patience.h"

#include <err.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "client/client.h"
#include "tools/cli/queue.h"

#define DEFAULT_SECONDS 10
/* Its socket is there before the daemon has started, and its watchdog ends one that stops. */
#define SYSTEMD_SECONDS 300
#define MAX_SECONDS 1e6
/* Counted, so that time for which we were suspended ourselves is not held against the daemon. */
#define LOOKS 10

/* 0 if there is none. */
static double read_setting(void)
{
	const char *text = getenv("SCANSTAGE_TIMEOUT");
	if (!text || !*text)
		return 0;
	char *end;
	double seconds = strtod(text, &end);
	if (*end || !(seconds > 0 && seconds <= MAX_SECONDS))
		errx(EXIT_USAGE, "SCANSTAGE_TIMEOUT must be seconds, above 0 and at most %.0f",
		     MAX_SECONDS);
	return seconds;
}

void patience_check_setting(void)
{
	read_setting();
}

int64_t patience_period(void)
{
	double seconds = read_setting();
	return (int64_t)((seconds > 0 ? seconds : DEFAULT_SECONDS) * NS_PER_SECOND);
}

static double seconds_for(const struct scanstage *client)
{
	double seconds = read_setting();
	if (seconds > 0)
		return seconds;
	struct ucred peer = { 0 };
	getsockopt(scanstage_fd(client), SOL_SOCKET, SO_PEERCRED, &peer,
	           &(socklen_t){ sizeof(peer) });
	return peer.pid == 1 ? SYSTEMD_SECONDS : DEFAULT_SECONDS;
}

bool patient_open(struct connection *connection)
{
	double seconds = seconds_for(connection->client);
	client_set_connect_time(connection->client, (int64_t)(seconds * NS_PER_SECOND));
	if (!connection_open(connection))
		return false;
	queue_wait_until_served(client_socket_path(connection->client));
	return true;
}

/* Whether the last question met with anything, even a closed door. If so, asks the next. */
static bool shows_life(struct connection *probe)
{
	bool was_due = probe->status == SCANSTAGE_TIMEOUT;
	connection_wait(probe, 0);
	if (probe->status == SCANSTAGE_TIMEOUT)
		return false;
	if (probe->status != SCANSTAGE_UNREACHABLE || connection_open(probe))
		connection_send(probe, "identify", NULL);
	return was_due;
}

json_t *patient_call(struct connection *connection, const char *method, json_t *params)
{
	const char *path = client_socket_path(connection->client);
	double seconds = seconds_for(connection->client);
	int64_t period = (int64_t)(seconds * NS_PER_SECOND / LOOKS);
	struct connection probe;
	connection_init(&probe, path);
	client_set_connect_time(probe.client, 0);
	connection_send(connection, method, params);
	for (int silent_looks = 0; connection->status == SCANSTAGE_TIMEOUT;) {
		connection_wait(connection, monotonic_now() + period);
		if (connection->status != SCANSTAGE_TIMEOUT || connection->is_interrupted)
			break;
		silent_looks = shows_life(&probe) ? 0 : silent_looks + 1;
		if (silent_looks == LOOKS) {
			connection->status = SCANSTAGE_UNREACHABLE;
			error_format(&connection->error,
			             "the daemon at %s does not answer after %g s; see whether it "
			             "is stopped, or raise SCANSTAGE_TIMEOUT",
			             path, seconds);
		}
	}
	connection_finish(&probe);
	return connection->result;
}
