#ifndef BUILDER_REFRESH_H
#define BUILDER_REFRESH_H

#include <jansson.h>

#include "server/transaction.h"

/*
 * Reads again the files that `object` and those in it hold, if they are in the set `paths`. The new
 * contents take the place of the old, and all else stays as it is.
 */
bool refresh_files(struct transaction *transaction, struct object *object, const json_t *paths);

#endif
