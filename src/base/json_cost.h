#ifndef BASE_JSON_COST_H
#define BASE_JSON_COST_H

#include <stddef.h>

#include "base/memory.h"

/*
 * Reserves the memory to parse a text, and refuses one that would take too much: "{}," grows eighty
 * times. `claim` may be NULL.
 */
bool json_cost_check(const char *text, size_t length, struct memory_claim *claim,
                     struct error *error);

#endif
