#ifndef DAEMON_SETTINGS_INI_H
#define DAEMON_SETTINGS_INI_H

#include "base/error.h"

/* The syntax of the settings file, with none of its meaning. */

#define MAX_SETTINGS_LINE 4096

/*
 * Names come in lower case, with `-` for `_` and single spaces. Values come without quotes or
 * comment, and are not empty. Strings last for the call. To refuse a line, return false.
 */
struct ini_listener {
	/* The keys of a section that is refused are passed over. */
	bool (*section)(void *data, const char *name, struct error *error);
	bool (*key)(void *data, const char *name, const char *value, int line, struct error *error);
	void (*fault)(void *data, int line, const struct error *error);
	void *data;
};

/* Goes on after a line with a fault. Fails, calling nothing, if this is not text. */
bool settings_ini_parse(const char *text, size_t size, const struct ini_listener *listener,
                        struct error *error);

#endif
