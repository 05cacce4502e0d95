#ifndef SERVER_BINDING_H
#define SERVER_BINDING_H

#include <jansson.h>

#include "asset/access/access.h"
#include "base/array.h"
#include "base/resource.h"

/* The value of a PROPERTY_BINDING: requests, with the rights of whoever set them. */
struct binding {
	struct resource resource;
	json_t *json;       /* as it was given */
	json_t *by_trigger; /* for PROPERTY_BY_TRIGGER: the same, with one spelling of each name */
	struct file_access *access;
	char *folder; /* where its relative paths start */
	bool is_trusted;
	ARRAY(struct resource *) sounds; /* so that the cache does not drop them */
};

/* It is unchecked, and has no rights, until binding_prepare. */
struct binding *binding_create(json_t *json);

static inline struct binding *binding_from_resource(struct resource *resource)
{
	return (struct binding *)resource;
}

#endif
