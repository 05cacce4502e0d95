#ifndef COMMAND_BINDING_H
#define COMMAND_BINDING_H

#include "command/request.h"

#define MAX_BOUND_REQUESTS 256 /* in one list */

/* The value of a PROPERTY_BINDING: requests, with the rights of whoever set them. */
struct binding {
	struct resource resource;
	json_t *json;       /* as it was given */
	json_t *by_trigger; /* for PROPERTY_BY_TRIGGER: the same, with one spelling of each name */
	struct file_access *access;
	char *folder; /* where its relative paths start */
	bool is_trusted;
};

/* Finds the faults that do not depend on the scene or on files. Gives NULL for one. */
struct binding *binding_create(const struct property *property, json_t *json, struct error *error);
/* Gives a new binding the rights and the folder of the request that sets it. */
void binding_adopt(struct binding *binding, struct request *request);

static inline struct binding *binding_from_resource(struct resource *resource)
{
	return (struct binding *)resource;
}

/* Visits the whole path of each stage file that a binding of the object, or in it, would load. */
void bindings_visit_files(const struct object *object, void (*visit)(void *data, const char *path),
                          void *data);

/* Whether a binding may call it. */
bool method_is_bindable(const struct method *method);
/* Checks a request, or a list of them, as far as that can be done without running it. */
bool binding_check_requests(json_t *json, struct error *error);

#endif
