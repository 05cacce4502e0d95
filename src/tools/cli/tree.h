#ifndef TOOLS_CLI_TREE_H
#define TOOLS_CLI_TREE_H

#include <jansson.h>
#include <stdio.h>

/* Prints the result of `tree`, one object a line. */
void tree_print(FILE *out, const json_t *result);

#endif
