#ifndef TOOLS_CLI_RECORD_RECORDER_H
#define TOOLS_CLI_RECORD_RECORDER_H

#include <stdbool.h>

#include "tools/status.h"

struct record_options {
	const char *path, *socket_path, *output;
	double seconds, rate;
	int shrink;
	bool follows, is_quiet, wants_json;
};

/* Makes the recording, and says on standard error how it goes. */
enum exit_status recorder_run(const struct record_options *options);

#endif
