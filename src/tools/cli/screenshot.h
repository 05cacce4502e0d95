#ifndef TOOLS_CLI_SCREENSHOT_H
#define TOOLS_CLI_SCREENSHOT_H

#include <jansson.h>

#include "base/error.h"

/* Refuses NULL, a terminal, and a name that promises another kind of picture. */
bool screenshot_check_path(const char *path, struct error *error);
/* Writes a `screenshot` result's data to `path`, or "-". A file is replaced whole or not at all. */
bool screenshot_save(const json_t *result, const char *path, struct error *error);

#endif
