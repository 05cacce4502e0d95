#ifndef DAEMON_SETTINGS_FILE_H
#define DAEMON_SETTINGS_FILE_H

#include "daemon/settings.h"

#define MAX_SETTINGS_SIZE (64 << 10)

/*
 * Both apply every sound line, and add what is wrong with the rest to `settings->faults`.
 * `overridden` is NULL, or says for each row of the table whether a flag has given it already.
 */

void settings_read_file(struct settings *settings, const char *path, const bool *overridden);
/* `path` is not opened. It names the text in faults, and relative paths start at its folder. */
void settings_read_text(struct settings *settings, const char *path, const char *text, size_t size,
                        const bool *overridden);

#endif
