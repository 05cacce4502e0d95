#ifndef BUILDER_BUILDER_H
#define BUILDER_BUILDER_H

#include "builder/source.h"

/* Makes and changes objects from JSON. Errors go to the transaction, and start with the path. */

/* The keys that a child and an effect have beside their properties. */
extern const struct property build_child_keys[], build_effect_keys[];

/* Makes `name` in `parent` from `json`, leaving out its keys that are in the table `skip`. */
struct object *build_object(struct transaction *transaction, struct object *parent,
                            const char *name, json_t *json, const struct property *skip);
/* The same, whatever `json` has for a type. */
struct object *build_typed_object(struct transaction *transaction, struct object *parent,
                                  const struct object_type *type, const char *name, json_t *json,
                                  const struct property *skip);
/* Sets the properties that `json` names, except for those in `skip`. */
bool build_set(struct transaction *transaction, struct object *object, json_t *json,
               const struct property *skip);

#endif
