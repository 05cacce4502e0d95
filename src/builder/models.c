#include "builder/models.h"

#include <string.h>

#include "asset/model/neighbours.h"
#include "base/path.h"
#include "base/respell.h"
#include "builder/source.h"
#include "draw/model.h"

/* An OBJ names its materials, and they name their pictures. */
#define MAX_MODEL_READINGS 4

/* Artists' machines ignore letter case. Sets `fault`, unless an earlier try has. */
static bool read_in_any_case(struct transaction *transaction, const char *owner, const char *name,
                             struct resource **content, struct error *fault)
{
	char *path = path_beside(owner, name);
	struct asset_query query = { .kind = ASSET_RAW, .path = path };
	bool ok = transaction_load(transaction, &query, content);
	if (!ok && !fault->message[0])
		*fault = transaction->error;
	ok = ok || (respell_as_explained(path, transaction->error.message) &&
	            transaction_load(transaction, &query, content));
	free(path);
	return ok;
}

/* Adds nothing while it loads. Its folder may be one on the artist's machine. */
static void add_neighbour(struct neighbours *neighbours, struct transaction *transaction,
                          const char *owner, const char *name)
{
	char *path = path_beside("", name);
	struct resource *content = NULL;
	struct error fault = { "" };
	bool ok = read_in_any_case(transaction, owner, path, &content, &fault) ||
	          read_in_any_case(transaction, owner, basename(path), &content, &fault);
	if (content || !ok)
		neighbours_add(neighbours, name, (struct raw_file *)content, fault.message);
	free(path);
}

/* Gives no model while anything loads. */
static bool read_again(struct transaction *transaction, const char *path, struct model **model)
{
	struct neighbours *neighbours = neighbours_create();
	array_for_each(name, &(*model)->neighbours)
		add_neighbour(neighbours, transaction, path, *name);
	struct resource *content = NULL;
	bool ok = true;
	array_for_each(neighbour, &neighbours->files)
		if (ok && neighbour->fault && transaction->is_check)
			ok = error_set(&transaction->error, "%s: %s", path, neighbour->fault);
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
	size_t failures = transaction->files.failures;
	for (int readings = 1; model && model->parts.count == 0; readings++) {
		if (readings == MAX_MODEL_READINGS)
			return error_set(&transaction->error, "%s: it changed while it was read",
			                 file->path);
		if (!read_again(transaction, file->path, &model))
			return false;
	}
	transaction->files.failures = failures; /* it does without those */
	file->content = resource_ref((struct resource *)model);
	if (model)
		screen_for_each(screen, transaction->server->screens)
			if (!transaction_ask(transaction, screen,
			                     (struct gpu_question){ .model = model }, NULL))
				return error_prefix(&transaction->error, "%s", file->path);
	return true;
}
