#include "builder/check.h"

#include "builder/binding.h"
#include "builder/stage_file.h"

struct checked_file {
	enum asset_kind kind;
	char *path;
	const char *named_by; /* the file whose binding leads to it; NULL for the first */
};

struct check {
	struct transaction transaction;
	ARRAY(struct checked_file) files;
	size_t current;
	json_t *seen; /* a set of real paths, since files lead back to one another */
	bool passed, has_ended;
};

static void add_file(void *data, enum asset_kind kind, const char *path)
{
	struct check *check = data;
	char *real = realpath(path, NULL);
	if (!real || !json_object_get(check->seen, real)) {
		const char *named_by =
			check->files.count ? check->files.items[check->current].path : NULL;
		*array_push(&check->files) = (struct checked_file){ kind, xstrdup(path), named_by };
	}
	if (real)
		json_object_set_new_nocheck(check->seen, real, json_true());
	free(real);
}

/* It fails even if the file is sound, so that nothing is kept. */
static bool load_and_undo(struct transaction *transaction)
{
	struct check *check = CONTAINER_OF(transaction, struct check, transaction);
	const struct checked_file *file = &check->files.items[check->current];
	struct asset_query query = { .kind = file->kind, .path = file->path };
	struct stage *stage = NULL;
	bool ok = file->kind == ASSET_SOUND
	                  ? transaction_load(transaction, &query, &(struct resource *){ NULL })
	                  : load_stage_file(transaction, file->path, NULL, &stage);
	check->passed = ok && !transaction_is_waiting(transaction);
	if (check->passed && stage)
		bindings_visit_files(&stage->object, add_file, check);
	return ok && !check->passed;
}

static void try_checking(struct transaction *transaction)
{
	struct check *check = CONTAINER_OF(transaction, struct check, transaction);
	do {
		if (transaction_try(transaction) == TRY_WAITING)
			return;
		const char *named_by = check->files.items[check->current].named_by;
		if (!check->passed && named_by)
			error_add_context(&transaction->error, "%s: a binding", named_by);
		transaction_forget(transaction);
	} while (check->passed && ++check->current < check->files.count);
	check->has_ended = true;
	sd_event_exit(transaction->server->loop, 0);
}

bool check_stage_file(struct server *server, const char *path, struct error *error)
{
	struct check check = { .seen = json_object() };
	add_file(&check, ASSET_DOCUMENT, path);
	transaction_init(&check.transaction, server, load_and_undo, try_checking);
	file_set_reset(&check.transaction.files, file_access_create(""));
	check.transaction.is_trusted = true;
	try_checking(&check.transaction);
	sd_event_loop(server->loop);

	transaction_finish(&check.transaction);
	array_for_each(file, &check.files)
		free(file->path);
	array_finish(&check.files);
	json_decref(check.seen);
	*error = check.transaction.error;
	return check.has_ended ? check.passed
	                       : error_set(error, "%s: the check was interrupted", path);
}
