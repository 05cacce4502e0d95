#ifndef TOOLS_CLI_COMMAND_H
#define TOOLS_CLI_COMMAND_H

#include <stdbool.h>

#include "tools/status.h"

struct command_options {
	const char *socket_path;
	bool wants_help, wants_json, no_wait;
};

/*
 * Carries out what needs the daemon's description: a method, `events` or `help`, which is the first
 * of `words`. They end with NULL. It prints the result, or what went wrong.
 */
enum exit_status command_run(const struct command_options *options, char *const *words);

#endif
