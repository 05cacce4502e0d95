#ifndef TOOLS_CLI_PARAMS_H
#define TOOLS_CLI_PARAMS_H

#include "tools/cli/arguments.h"

/* Fills the object `params`. `method` and `types` are parts of the daemon's description. */
bool params_fill(json_t *params, const struct arguments *arguments, const json_t *method,
                 json_t *types, struct error *error);

#endif
