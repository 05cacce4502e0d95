#ifndef SHELL_STARTUP_H
#define SHELL_STARTUP_H

#include "shell/shell.h"

/*
 * Loads a screen's first stage, playlist, folder or picture, behind the loading stage. Then it
 * shows that, or what is wrong with it, unless a client has shown something else. On the manual
 * clock, clients' requests wait for that, so that their results do not depend on how fast files are
 * read.
 */
struct startup;

/*
 * `path` is borrowed. A file that fails is shown once it is saved sound. An overlay shows
 * neither progress nor failure.
 */
struct startup *startup_create(struct shell *shell, const char *path, bool is_overlay);
/* Removes the stage that it has loaded, so that the next one reads the file again. */
void startup_unload(const struct startup *startup);
void startup_destroy(struct startup *startup);

#endif
