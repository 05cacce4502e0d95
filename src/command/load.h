#ifndef COMMAND_LOAD_H
#define COMMAND_LOAD_H

#include "command/request.h"

/*
 * Builds the stage that the file at `path` describes, into the scene's journal. `name` may be
 * NULL. Leaves `stage` NULL while the file itself is being read. Needs no session.
 */
bool load_stage_file(struct request *request, const char *path, const char *name,
                     struct stage **stage);

#endif
