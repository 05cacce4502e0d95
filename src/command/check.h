#ifndef COMMAND_CHECK_H
#define COMMAND_CHECK_H

#include "command/server.h"

/*
 * Loads a stage file and all that it names as `--stage` would, then the stage files that its
 * bindings lead to, and keeps nothing. It runs the server's loop to its end. A relative `path`
 * starts at `folder`, which is absolute.
 */
bool check_stage_file(struct server *server, const char *folder, const char *path,
                      struct error *error);

#endif
