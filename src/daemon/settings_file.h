#ifndef DAEMON_SETTINGS_FILE_H
#define DAEMON_SETTINGS_FILE_H

#include "daemon/settings.h"

#define MAX_SETTINGS_SIZE (64 << 10)

/* Both apply every sound line, and add what is wrong with the rest to `settings->faults`. */

void settings_read_file(struct settings *settings, const char *path);
/* `path` is not opened. It names the text in faults, and relative paths start at its folder. */
void settings_read_text(struct settings *settings, const char *path, const char *text, size_t size);

#endif
