#ifndef DAEMON_SETTINGS_FLAGS_H
#define DAEMON_SETTINGS_FLAGS_H

#include "daemon/settings.h"

/* What the command line asks for. */
enum program_task {
	TASK_RUN,
	TASK_HELP,
	TASK_VERSION,
	TASK_SCHEMA,
	TASK_CHECK_STAGE,
	TASK_CHECK_CONFIG,
	TASK_DOCTOR,
	TASK_BENCHMARK,
};

/*
 * Reads the flags, and then the settings file if the task has one. Fails for a bad flag, but leaves
 * the file's faults in `settings`, which must be initialised and borrows from `argv`.
 */
bool settings_load(struct settings *settings, int argc, char **argv, enum program_task *task,
                   struct error *error);

/* What is read when no flag names a file. It need not exist. */
const char *settings_machine_file(void);

void settings_print_help(void);

#endif
