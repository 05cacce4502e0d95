#ifndef TOOLS_CLI_BATCH_H
#define TOOLS_CLI_BATCH_H

#include "tools/cli/arguments.h"

/* Deals with the one word of `batch`, which is JSON, or is "-" or absent for standard input. */
bool batch_fill(json_t *params, struct arguments *arguments, struct error *error);

#endif
