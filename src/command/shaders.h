#ifndef COMMAND_SHADERS_H
#define COMMAND_SHADERS_H

#include "command/request.h"

/*
 * Sets the properties that `json` names on a client's own effect, except for those in `skip`.
 * A new text is a new type, so `effect` may be replaced by another at the same path.
 */
bool shader_effect_set(struct request *request, struct object **effect, json_t *json,
                       const struct property *skip);

#endif
