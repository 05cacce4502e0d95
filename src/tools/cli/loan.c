#include "tools/cli/loan.h"

#include <err.h>

#include "base/clock.h"

#define PATIENCE (10 * NS_PER_SECOND) /* enough for a daemon that its socket has to start */
#define RETRY_PERIOD (250 * NS_PER_MS)

static void ask(struct loan *loan)
{
	struct connection *connection = &loan->connection;
	if (!loan->params)
		error_format(&connection->error, "the output's name is not UTF-8 text");
	else if (connection->status != SCANSTAGE_UNREACHABLE || connection_open(connection))
		connection_send(connection, "release", json_incref(loan->params));
}

void loan_init(struct loan *loan, const char *socket_path, const char *output)
{
	struct connection *connection = &loan->connection;
	connection_init(connection, socket_path);
	loan->params = json_pack("{ss*}", "output", output);
	ask(loan);
	/* Later failures are silent, since the terminal is then the program's. */
	if (!connection_wait(connection, monotonic_now() + PATIENCE))
		warnx("the display is not lent: %s; running the program all the same",
		      connection->status == SCANSTAGE_TIMEOUT ? "the daemon does not answer"
		                                              : connection->error.message);
}

void loan_keep_until(struct loan *loan, int descriptor)
{
	struct connection *connection = &loan->connection;
	connection->interrupt = descriptor;
	do {
		bool retries = connection->status != SCANSTAGE_OK &&
		               connection->status != SCANSTAGE_TIMEOUT;
		int64_t deadline = retries ? monotonic_now() + RETRY_PERIOD : NO_DEADLINE;
		if (!connection_dispatch(connection, deadline) && !connection->is_interrupted)
			ask(loan);
	} while (!connection->is_interrupted);
	connection->interrupt = -1;
}

/* Closing would end the loan too, but the caller's next command might then come before that. */
void loan_finish(struct loan *loan)
{
	if (loan->connection.status == SCANSTAGE_OK)
		connection_call(&loan->connection, "acquire", NULL, monotonic_now() + PATIENCE);
	connection_finish(&loan->connection);
	json_decref(loan->params);
}
