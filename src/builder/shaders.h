#ifndef BUILDER_SHADERS_H
#define BUILDER_SHADERS_H

#include <jansson.h>

#include "server/transaction.h"

/*
 * Sets the properties that `json` names on a client's shader or preset, except for those in `skip`.
 * A new text is a new type, so `effect` may be replaced by another at the same path.
 */
bool shader_effect_set(struct transaction *transaction, struct object **effect, json_t *json,
                       const struct property *skip);

#endif
