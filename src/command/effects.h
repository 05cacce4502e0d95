#ifndef COMMAND_EFFECTS_H
#define COMMAND_EFFECTS_H

#include "command/request.h"

/* For an object that was just made or changed: has the shaders that it needs compiled. */
bool effects_prepare(struct request *request, struct object *object);

#endif
