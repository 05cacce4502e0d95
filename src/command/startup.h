#ifndef COMMAND_STARTUP_H
#define COMMAND_STARTUP_H

#include "command/display.h"

/*
 * Loads a display's first stage, with the loading stage on screen meanwhile. Then it shows that
 * stage, or what is wrong with it, unless a client has shown something else. On the manual clock,
 * clients' requests wait for that, so that their results do not depend on how fast files are read.
 */
struct startup;

/* `path` is borrowed. If it is relative, it starts at `folder`, which is absolute and copied. */
struct startup *startup_create(struct display *display, const char *folder, const char *path,
                               bool watch);
void startup_destroy(struct startup *startup);

#endif
