#ifndef SERVER_VALUE_H
#define SERVER_VALUE_H

#include <jansson.h>

#include "scene/core/property.h"

/* Between JSON and the typed values of properties. */

/* A file comes out with a path and no content. An object or a list is borrowed from `json`. */
bool value_from_json(const struct property *property, json_t *json, union value *value,
                     struct error *error);
json_t *value_to_json(const struct property *property, const union value *value);

/* Sets the members of `owner` that `object` names, and checks that the required ones are there. */
bool fields_from_json(const struct property *table, void *owner, json_t *object,
                      struct error *error);
/* Refuses a key that is in none of `tables`, which ends with NULL. */
bool check_keys(const struct property *const *tables, json_t *object, struct error *error);

/* `names` ends with NULL. */
json_t *names_to_json(const char *const *names);
/* Whole numbers come out without a fraction. */
json_t *number_to_json(double number);
/* Never fails: if `text` is not UTF-8, the bytes outside ASCII become "?". */
json_t *text_to_json(const char *text);
/* Loses nothing, whatever the bytes: see byte_escape.h. */
json_t *path_to_json(const char *path);

#endif
