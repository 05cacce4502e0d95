#ifndef BUILDER_CHECK_H
#define BUILDER_CHECK_H

#include "server/server.h"

/*
 * Loads a stage file and all that it names as `--stage` would, then the stage files that its
 * bindings lead to, and keeps nothing. It runs the server's loop to its end.
 */
bool check_stage_file(struct server *server, const char *path, struct error *error);

#endif
