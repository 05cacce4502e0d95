#include "builder/models.h"

#include <string.h>

#include "asset/model/neighbours.h"
#include "base/path.h"
#include "builder/source.h"
#include "draw/model.h"

/* An OBJ names its materials, and they name their pictures. */
#define MAX_MODEL_READINGS 4

/* A whole path may be one from the artist's machine. */
static bool read_neighbour(struct transaction *transaction, const char *owner, const char *name,
                           struct resource **content)
{
	char *path = path_beside(owner, name), *near = path_beside(owner, basename(path));
	struct asset_query query = { .kind = ASSET_RAW, .path = path };
	bool ok = transaction_load(transaction, &query, content);
	query.path = near;
	if (!ok && (name[0] == '/' || strstr(path, ":/")))
		ok = transaction_load(transaction, &query, content);
	free(near);
	free(path);
	return ok;
}

/* Gives no model while anything loads. */
static bool read_again(struct transaction *transaction, const char *path, struct model **model)
{
	struct neighbours *neighbours = neighbours_create();
	struct resource *content = NULL;
	bool ok = true;
	for (size_t i = 0; ok && i < (*model)->neighbours.count; i++) {
		const char *name = (*model)->neighbours.items[i];
		ok = read_neighbour(transaction, path, name, &content) ||
		     error_prefix(&transaction->error, "%s", path);
		if (ok && content)
			neighbours_add(neighbours, name, (struct raw_file *)content);
	}
	content = NULL;
	if (ok && neighbours->files.count == (*model)->neighbours.count) {
		struct asset_query query = { .kind = ASSET_MODEL,
			                     .path = path,
			                     .neighbours = &neighbours->resource,
			                     .neighbours_hash = neighbours->hash };
		ok = transaction_load(transaction, &query, &content);
	}
	resource_unref(&neighbours->resource);
	*model = model_from_resource(content);
	return ok;
}

bool models_read(struct transaction *transaction, struct file_value *file)
{
	build_locate_file(transaction, file);
	struct asset_query query = { .kind = ASSET_MODEL, .path = file->path };
	struct resource *content;
	if (!transaction_load(transaction, &query, &content))
		return false;
	struct model *model = model_from_resource(content);
	for (int readings = 1; model && model->parts.count == 0; readings++) {
		if (readings == MAX_MODEL_READINGS)
			return error_set(&transaction->error, "%s: it changed while it was read",
			                 file->path);
		if (!read_again(transaction, file->path, &model))
			return false;
	}
	file->content = resource_ref((struct resource *)model);
	if (model)
		screen_for_each(screen, transaction->server->screens)
			if (!transaction_ask(transaction, screen,
			                     (struct gpu_question){ .model = model }, NULL))
				return error_prefix(&transaction->error, "%s", file->path);
	return true;
}
