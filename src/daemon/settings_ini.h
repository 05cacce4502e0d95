#ifndef DAEMON_SETTINGS_INI_H
#define DAEMON_SETTINGS_INI_H

#include "base/error.h"

/* The syntax of the settings file, with none of its meaning. */

#define MAX_SETTINGS_LINE 4096

struct ini_line {
	enum {
		INI_NOTHING,
		INI_SECTION,
		INI_KEY
	} kind;
	const char *name;  /* in lower case, with `-` for `_` and single spaces */
	const char *value; /* of a key: without quotes or comment, and not empty */
};

/* Cuts `text` up, and points into it. Sets `kind` even if the line has a fault. */
bool ini_parse_line(struct ini_line *line, char *text, struct error *error);

#endif
