#ifndef TOOLS_CLI_SLIDES_H
#define TOOLS_CLI_SLIDES_H

#include "tools/cli/arguments.h"

/* Turns the bare words of `push` or `playlist` into parameters, each by what it looks like. */
void slides_fill(json_t *params, const struct arguments *arguments, const char *method);

#endif
