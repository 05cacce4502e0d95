#ifndef BUILDER_PRESET_FILE_H
#define BUILDER_PRESET_FILE_H

#include "draw/preset.h"
#include "server/transaction.h"

/*
 * Reads a .glslp or a bare .glsl, and the files that it names. `preset` lacks parts if the
 * transaction then waits, and needs preset_finish even if it fails. `hash` is of all that was read.
 */
bool preset_file_read(struct transaction *transaction, const char *path, struct preset *preset,
                      uint64_t *hash);

#endif
