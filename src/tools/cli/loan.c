#include "tools/cli/loan.h"

#include <err.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/path.h"
#include "client/client.h"
#include "preload/ask.h"
#include "tools/cli/patience.h"

#define PERIODS_TO_START 6 /* of patience, for a daemon on a machine that is booting */
#define RETRY_PERIOD (250 * NS_PER_MS)

static void make_key(char key[static 2 * LEASE_WORD_LENGTH + 1])
{
	uint8_t bytes[LEASE_WORD_LENGTH];
	if (getentropy(bytes, sizeof(bytes)) < 0)
		err(EXIT_FAILURE, "cannot make a key for the lease");
	for (size_t i = 0; i < sizeof(bytes); i++)
		snprintf(key + 2 * i, 3, "%02x", bytes[i]);
}

/* While nobody listens, a program opens the card itself without waiting. */
static void stop_listening(struct loan *loan)
{
	if (loan->listener >= 0)
		close(loan->listener);
	loan->listener = -1;
}

/* The socket is ours so that a program can wait on it through a restart of the daemon. */
static bool start_listening(struct loan *loan)
{
	if (loan->listener >= 0)
		return true;
	struct sockaddr_un address;
	socklen_t size = lease_address(loan->key, &address);
	loan->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (bind(loan->listener, (struct sockaddr *)&address, size) == 0 &&
	    listen(loan->listener, SOMAXCONN) == 0)
		return true;
	loan->connection.status = SCANSTAGE_UNREACHABLE;
	return error_set(&loan->connection.error, "cannot make a socket: %s", strerror(errno));
}

/* To close the socket is no use, since the unread request holds a copy. */
static void turn_callers_away(const struct loan *loan)
{
	for (int caller; (caller = accept(loan->listener, NULL, NULL)) >= 0; close(caller))
		if (recv(caller, &(char){ 0 }, 1, MSG_DONTWAIT) > 0)
			send(caller, "", 1, MSG_NOSIGNAL);
}

static void ask(struct loan *loan)
{
	struct connection *connection = &loan->connection;
	if (!loan->params) {
		error_format(&connection->error, "the output's name is not UTF-8 text");
	} else if ((connection->status != SCANSTAGE_UNREACHABLE || connection_open(connection)) &&
	           start_listening(loan)) {
		client_attach(connection->client, loan->listener);
		connection_send(connection, "release", json_incref(loan->params));
		return;
	}
	stop_listening(loan);
}

void loan_init(struct loan *loan, const char *socket_path, const char *output)
{
	struct connection *connection = &loan->connection;
	connection_init(connection, socket_path);
	make_key(loan->key);
	loan->listener = -1;
	loan->start_deadline = monotonic_now() + PERIODS_TO_START * patience_period();
	loan->params =
		json_pack("{ss ss*}", "lease", loan->key + LEASE_WORD_LENGTH, "output", output);
	ask(loan);
	/* Later failures are silent, since the terminal is then the program's. */
	if (!connection_wait(connection, monotonic_now() + patience_period()))
		warnx("the display is not lent: %s; running the program all the same",
		      connection->status == SCANSTAGE_TIMEOUT ? "the daemon does not answer"
		                                              : connection->error.message);
}

void loan_keep_until(struct loan *loan, int descriptor)
{
	struct connection *connection = &loan->connection;
	connection->interrupt = descriptor;
	do {
		if (connection->status == SCANSTAGE_REFUSED)
			stop_listening(loan);
		bool is_held = connection->status == SCANSTAGE_OK;
		if (is_held)
			loan->start_deadline = NO_DEADLINE;
		if (monotonic_now() > loan->start_deadline)
			turn_callers_away(loan);
		int64_t deadline = is_held ? NO_DEADLINE : monotonic_now() + RETRY_PERIOD;
		if (!connection_dispatch(connection, deadline) && !connection->is_interrupted &&
		    connection->status != SCANSTAGE_TIMEOUT)
			ask(loan);
	} while (!connection->is_interrupted);
	connection->interrupt = -1;
}

/* A build that is not installed has it beside the command. */
static char *find_library(void)
{
	char *command = realpath("/proc/self/exe", NULL);
	char *path = command ? path_beside(command, ".libs/" LEASE_LIBRARY) : NULL;
	free(command);
	if (path && access(path, R_OK) == 0)
		return path;
	free(path);
	return xstrdup(PKGLIBDIR "/" LEASE_LIBRARY);
}

void loan_pass_on(struct loan *loan, const char *program)
{
	stop_listening(loan);
	char *library = find_library();
	const char *others = getenv("LD_PRELOAD");
	/* The dynamic linker splits the list at both. */
	if (access(library, R_OK) == 0 && !strpbrk(library, ": ")) {
		char *list = others ? xasprintf("%s:%s", others, library) : xstrdup(library);
		setenv("LD_PRELOAD", list, true);
		setenv(LEASE_VARIABLE, loan->key, true);
		free(list);
	}
	free(library);
	ask_before_exec(loan->key, program, true, environ);
}

/* Closing would end the loan too, but the caller's next command might then come before that. */
void loan_finish(struct loan *loan)
{
	if (loan->connection.status == SCANSTAGE_OK)
		connection_call(&loan->connection, "acquire", NULL,
		                monotonic_now() + patience_period());
	stop_listening(loan);
	connection_finish(&loan->connection);
	json_decref(loan->params);
}
