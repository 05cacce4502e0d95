#ifndef TOOLS_CLI_SCREENSHOT_H
#define TOOLS_CLI_SCREENSHOT_H

#include "tools/connection.h"

/* Refuses NULL, a terminal, and a name that promises another kind of picture. */
bool screenshot_check_path(const char *path, struct error *error);
/* Writes the answer to `screenshot` to `path`, or "-". A file is replaced whole or not at all. */
bool screenshot_save(const struct connection *connection, const char *path, struct error *error);

#endif
