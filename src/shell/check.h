#ifndef SHELL_CHECK_H
#define SHELL_CHECK_H

#include "server/server.h"

/*
 * Loads what `--stage` takes and all that it names, then the stage files and playlists that its
 * bindings lead to, and keeps nothing. It runs the server's loop to its end.
 */
bool check_file(struct server *server, const char *path, struct error *error);

#endif
