#ifndef COMMAND_BUILDER_H
#define COMMAND_BUILDER_H

#include "command/request.h"

/* Makes and changes objects from JSON. Errors go to the request, and start with the path. */

/* A PROPERTY_REFERENCE that `json` set to a path. */
struct build_reference {
	struct object *object;
	const struct property *property;
	const json_t *json;
};

/* The file that the JSON is from, if the request has a `source`. */
struct build_source {
	char *folder; /* where its relative paths start; ends with a slash */
	/* Filled in by building. */
	ARRAY(struct build_reference) references;
	const json_t *fault; /* the object or list that the error is about */
	char *fault_key;     /* NULL: all of it. Owned */
};

/* The keys that a child and an effect have beside their properties. */
extern const struct property build_child_keys[], build_effect_keys[];

/* Makes `name` in `parent` from `json`, leaving out its keys that are in the table `skip`. */
struct object *build_object(struct request *request, struct object *parent, const char *name,
                            json_t *json, const struct property *skip);
/* The same, whatever `json` has for a type. */
struct object *build_typed_object(struct request *request, struct object *parent,
                                  const struct object_type *type, const char *name, json_t *json,
                                  const struct property *skip);
/* Sets the properties that `json` names, except for those in `skip`. */
bool build_set(struct request *request, struct object *object, json_t *json,
               const struct property *skip);

/* Gives `file` its full path, and its content unless that is still loading. */
bool build_read_file(struct request *request, enum asset_kind kind, struct file_value *file);

/* As fields_from_json, but says which key is at fault. */
bool build_read_fields(struct request *request, const struct property *table, void *owner,
                       json_t *json);
/* Notes where in the source the error lies, unless that is known already. Returns false. */
bool build_fault_at(struct request *request, const json_t *json, const char *key);

#endif
