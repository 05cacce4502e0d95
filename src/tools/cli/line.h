#ifndef TOOLS_CLI_LINE_H
#define TOOLS_CLI_LINE_H

#include <jansson.h>
#include <signal.h>

#include "client/wire.h"
#include "tools/cli/status.h"

/*
 * A connection for the parts of the command that may not wait for ever: each wait ends at its
 * deadline, or when a signal is handled. It hands over no files, and parses each message once.
 */
struct line {
	struct wire wire;
	const char *socket_path;
	const sigset_t *wait_mask; /* the signals to block while waiting; NULL for no change */
	double frame_ms;           /* the `time` of the latest `frame` event */
	/* After a failure. It is still EXIT_DONE if a deadline or a signal came. */
	enum exit_status status;
	struct error error;
};

/* Call line_close whether or not this succeeds. */
bool line_open(struct line *line, const char *socket_path);
void line_close(struct line *line);

/* Takes `params`, and returns the result or NULL. */
json_t *line_call(struct line *line, const char *method, json_t *params, int64_t deadline);
/* Returns true at `deadline`, or once `frame_ms` has been reached. */
bool line_wait(struct line *line, int64_t deadline, double frame_ms);

#endif
