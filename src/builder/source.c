#include "builder/source.h"

#include <string.h>

#include "builder/gpu.h"
#include "server/value.h"

bool build_fault_at(struct transaction *transaction, const json_t *json, const char *key)
{
	struct build_source *source = transaction->source;
	if (source && !source->fault) {
		source->fault = json;
		source->fault_key = key ? xstrdup(key) : NULL;
	}
	return false;
}

void build_source_begin(struct transaction *transaction, struct build_source *source,
                        const char *path)
{
	*source = (struct build_source){ .folder = file_access_full_path(transaction->files.access,
		                                                         path) };
	*basename(source->folder) = '\0';
	transaction->source = source;
}

bool build_source_end(struct transaction *transaction, const struct document *document,
                      const char *path, bool ok)
{
	struct build_source *source = transaction->source;
	if (!ok) {
		build_fault_at(transaction, document->root, NULL);
		error_add_context(&transaction->error, "%s:%d", path,
		                  document_line(document, source->fault, source->fault_key));
	}
	transaction->source = NULL;
	array_finish(&source->references);
	free(source->fault_key);
	free(source->folder);
	return ok;
}

bool build_read_fields(struct transaction *transaction, const struct property *table, void *owner,
                       json_t *json)
{
	property_for_each(property, table)
		if (!fields_from_json((struct property[]){ *property, { 0 } }, owner, json,
		                      &transaction->error))
			return build_fault_at(transaction, json, property->name);
	return true;
}

bool build_read_file(struct transaction *transaction, enum asset_kind kind, struct file_value *file)
{
	return build_read_file_as(transaction, (struct asset_query){ .kind = kind }, file);
}

void build_locate_file(const struct transaction *transaction, struct file_value *file)
{
	if (transaction->source && file->path[0] != '/') {
		char *path = xasprintf("%s%s", transaction->source->folder, file->path);
		free(file->path);
		file->path = path;
	}
}

bool build_read_file_as(struct transaction *transaction, struct asset_query query,
                        struct file_value *file)
{
	build_locate_file(transaction, file);
	query.path = file->path;
	struct resource *content;
	if (!transaction_load(transaction, &query, &content))
		return false;
	if ((query.kind == ASSET_IMAGE || query.kind == ASSET_VIDEO) &&
	    !check_image(transaction, file->path, image_from_resource(content)))
		return false;
	file->content = resource_ref(content);
	return true;
}

bool build_read_document(struct transaction *transaction, const char *path,
                         const struct document **document)
{
	struct asset_query query = { .kind = ASSET_DOCUMENT, .path = path };
	struct resource *content;
	bool ok = transaction_load(transaction, &query, &content);
	*document = content ? document_from_resource(content) : NULL;
	return ok;
}
