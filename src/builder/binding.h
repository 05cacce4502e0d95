#ifndef BUILDER_BINDING_H
#define BUILDER_BINDING_H

#include "server/binding.h"
#include "server/transaction.h"

#define MAX_BOUND_REQUESTS 256 /* in one list */

/* The spelling that a trigger is looked up by, or NULL. The caller frees it. */
char *trigger_spell(const char *name, struct error *error);
/* Finds the faults that depend neither on the scene nor on files. This and the next take NULL. */
bool binding_check(const struct server *server, const struct property *property,
                   struct binding *binding, struct error *error);
/* Checks a new binding, and gives it the rights and the folder of the transaction that sets it. */
bool binding_prepare(struct transaction *transaction, const struct property *property,
                     struct binding *binding);

/* Gets a full path. A stage file is an ASSET_DOCUMENT, and a playlist an ASSET_LISTING. */
typedef void file_visitor(void *data, enum asset_kind kind, const char *path);
/* Visits each that the binding would load. Takes NULL. */
void binding_visit_files(const struct binding *binding, file_visitor *visit, void *data);
/* The same for all those of the object, and in it. */
void bindings_visit_files(const struct object *object, file_visitor *visit, void *data);

#endif
