#ifndef BASE_JSON_COST_H
#define BASE_JSON_COST_H

#include <stddef.h>

#include "base/error.h"

/* Refuses a text that would take too much memory to parse: "{}," grows eighty times. */
bool json_cost_check(const char *text, size_t length, struct error *error);

#endif
