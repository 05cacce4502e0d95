#ifndef BUILDER_STAGE_FILE_H
#define BUILDER_STAGE_FILE_H

#include "server/transaction.h"

/*
 * Builds the stage that the file at `path` describes, into the scene's journal. `name` may be
 * NULL. Leaves `stage` NULL while the file itself is being read.
 */
bool load_stage_file(struct transaction *transaction, const char *path, const char *name,
                     struct stage **stage);

/* The keys that a stage file has beside the stage's properties. */
extern const struct property stage_file_keys[];

#endif
