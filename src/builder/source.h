/* Where the JSON that is being built comes from. */
#ifndef BUILDER_SOURCE_H
#define BUILDER_SOURCE_H

#include <jansson.h>

#include "asset/formats/document.h"
#include "server/transaction.h"

/* A PROPERTY_REFERENCE that `json` set to a path. */
struct build_reference {
	struct object *object;
	const struct property *property;
	const json_t *json;
};

/* The file that the JSON is from, if the transaction has a `source`. */
struct build_source {
	char *folder; /* where its relative paths start; ends with a slash */
	/* Filled in by building. */
	ARRAY(struct build_reference) references;
	const json_t *fault; /* the object or list that the error is about */
	char *fault_key;     /* NULL: all of it. Owned */
};

/* Makes the file at `path` the transaction's source. */
void build_source_begin(struct transaction *transaction, struct build_source *source,
                        const char *path);
/* Ends that, and returns `ok`. If it is false, the error gets the file and the line. */
bool build_source_end(struct transaction *transaction, const struct document *document,
                      const char *path, bool ok);

/* Gives `file` its full path. */
void build_locate_file(const struct transaction *transaction, struct file_value *file);

/* Gives `file` its full path, and its content unless that is still loading. */
bool build_read_file(struct transaction *transaction, enum asset_kind kind,
                     struct file_value *file);

/* The same with more to ask. The path of `query` is left out. */
bool build_read_file_as(struct transaction *transaction, struct asset_query query,
                        struct file_value *file);

/* As transaction_load, for a JSON file. */
bool build_read_document(struct transaction *transaction, const char *path,
                         const struct document **document);

/* As fields_from_json, but says which key is at fault. */
bool build_read_fields(struct transaction *transaction, const struct property *table, void *owner,
                       json_t *json);
/* Notes where in the source the error lies, unless that is known already. Returns false. */
bool build_fault_at(struct transaction *transaction, const json_t *json, const char *key);

#endif
