#ifndef TOOLS_CLI_PRINT_H
#define TOOLS_CLI_PRINT_H

#include <jansson.h>
#include <stdio.h>

/* Indented JSON with no final newline. A list of plain values stays on one line. */
void print_pretty(FILE *out, json_t *value);

/* One line that can follow KEY= again: a string has no quotes, a list no spaces. */
void print_bare(FILE *out, json_t *value);

/* JSON on one line, with its end. */
void print_json_line(FILE *out, const json_t *value);

#endif
