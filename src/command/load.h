#ifndef COMMAND_LOAD_H
#define COMMAND_LOAD_H

#include "command/request.h"

/*
 * Builds the stage that the file at `path` describes, into the scene's journal. `name` may be
 * NULL. Leaves `stage` NULL while the file itself is being read. Needs no session.
 */
bool load_stage_file(struct request *request, const char *path, const char *name,
                     struct stage **stage);

/*
 * One try of a request that has no session and does nothing else. Gives a `stage` that is ready to
 * commit; or NULL while files load, or false, and then the journal is empty again.
 */
bool load_try(struct request *request, const char *path, const char *name, struct stage **stage);

/* The keys that a stage file has beside the stage's properties. */
extern const struct property stage_file_keys[];

#endif
