#ifndef TOOLS_VIEW_OPTIONS_H
#define TOOLS_VIEW_OPTIONS_H

#include <stdbool.h>

/* Strings point into the arguments. What was not given is NULL or 0. */
struct options {
	const char *stage_file, *socket_path, *output;
	double scale, rate;
	bool is_full_screen, is_view_only;
	char **daemon_flags; /* those after "--"; ends with NULL */
};

/* Exits after --help, --version or a mistake. */
struct options options_parse(int count, char **arguments);

#endif
