#ifndef COMMAND_BUILDER_H
#define COMMAND_BUILDER_H

#include "command/request.h"

/* Makes and changes objects from JSON. Errors go to the request, and start with the path. */

/* Makes `name` in `parent` from `json`, leaving out its keys that are in the table `skip`. */
struct object *build_object(struct request *request, struct object *parent, const char *name,
                            json_t *json, const struct property *skip);
/* Sets the properties that `json` names, except for those in `skip`. */
bool build_set(struct request *request, struct object *object, json_t *json,
               const struct property *skip);

#endif
