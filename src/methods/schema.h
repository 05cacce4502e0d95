#ifndef METHODS_SCHEMA_H
#define METHODS_SCHEMA_H

#include <stdbool.h>
#include <stdio.h>

/* Writes a JSON Schema (draft 7) of stage files, made from the property tables. */
bool schema_print(FILE *out);

#endif
