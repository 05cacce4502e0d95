#ifndef DAEMON_SETTINGS_FLAGS_H
#define DAEMON_SETTINGS_FLAGS_H

#include "daemon/settings.h"

/*
 * Reads the flags, and then the settings file if the task has one. Fails for a bad flag, but leaves
 * the file's faults in `settings`, which must be initialised and borrows from `argv`.
 */
bool settings_load(struct settings *settings, int argc, char **argv, struct error *error);

/* What is read when no flag names a file. It need not exist. */
const char *settings_machine_file(void);

void settings_print_help(void);

#endif
