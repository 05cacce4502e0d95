#ifndef TOOLS_CLI_VALUE_H
#define TOOLS_CLI_VALUE_H

#include <jansson.h>

#include "base/error.h"

/* A field's type as `describe` gives it, or "" for a NULL field. */
const char *field_type(const json_t *field);

/*
 * Reads a shell word as the type of `field`, or by its looks if that is NULL. A word that does not
 * fit the type is passed on all the same, since the daemon knows best what is wrong with it.
 */
json_t *value_from_word(const char *word, const json_t *field, struct error *error);

json_t *value_from_json(const char *text, struct error *error);
/* Always a string. The library refuses one that is neither UTF-8 nor a file's name. */
json_t *value_from_bytes(const char *bytes);

#endif
