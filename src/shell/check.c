#include "shell/check.h"

#include "builder/binding.h"
#include "builder/schedule.h"
#include "builder/stage_file.h"
#include "shell/content.h"
#include "shell/playlist_source.h"

struct checked_file {
	enum asset_kind kind; /* as a file_visitor gets it, or ASSET_SLIDE */
	char *path;
	const char *named_by; /* the file that leads to it; NULL for the first */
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
	const char *key = real ? real : path;
	if (!json_object_get(check->seen, key)) {
		const char *named_by =
			check->files.count ? check->files.items[check->current].path : NULL;
		*array_push(&check->files) = (struct checked_file){ kind, xstrdup(path), named_by };
	}
	json_object_set_new_nocheck(check->seen, key, json_true());
	free(real);
}

static bool load(struct transaction *transaction, enum asset_kind kind, const char *path)
{
	return transaction_load(transaction, &(struct asset_query){ .kind = kind, .path = path },
	                        &(struct resource *){ NULL });
}

static bool load_stage(struct check *check, const char *path)
{
	struct stage *stage;
	bool ok = load_stage_file(&check->transaction, path, NULL, &stage);
	if (ok && !transaction_is_waiting(&check->transaction))
		bindings_visit_files(&stage->object, add_file, check);
	return ok;
}

/* What a playlist would skip or wait for is a fault here. A named stage may be any client's. */
static bool load_item(struct check *check, struct playlist *playlist, struct playlist_item *item)
{
	struct transaction *transaction = &check->transaction;
	struct slide *slide = item->slide;
	if (!playlist_build(playlist, slide, transaction))
		return false;
	if (item->folder)
		return load(transaction, ASSET_LISTING, item->folder->path);
	if (slide->file.path && !transaction_is_waiting(transaction))
		bindings_visit_files(scene_find(transaction->scene, slide->stage, NULL), add_file,
		                     check);
	/* Pictures are decoded later and one at a time, since there may be thousands. */
	const struct file_value *image = &slide->picture.image;
	if (image->path && !image->fallback && !slide->picture.text)
		add_file(check, ASSET_SLIDE, image->path);
	return !image->path || slide_check(slide, transaction);
}

static bool load_playlist(struct check *check, const char *path)
{
	struct playlist_source source = { .path = path };
	struct playlist *playlist;
	bool ok = playlist_read(&check->transaction, &source, &playlist);
	if (!playlist)
		return ok;
	array_for_each(item, &playlist->items)
		ok = ok && (load_item(check, playlist, item) ||
		            playlist_blame(&source, item->index, &check->transaction.error));
	bindings_visit_files(&playlist->controls->object, add_file, check);
	playlist_destroy(playlist);
	return ok;
}

static bool load_file(struct check *check, struct checked_file file)
{
	struct transaction *transaction = &check->transaction;
	if (file.kind == ASSET_SOUND)
		return load(transaction, ASSET_SOUND, file.path);
	enum content content = !file.named_by               ? content_detect(transaction, file.path)
	                       : file.kind == ASSET_LISTING ? CONTENT_PLAYLIST
	                       : file.kind == ASSET_SLIDE   ? CONTENT_PICTURE
	                                                    : CONTENT_STAGE;
	switch (content) {
	case CONTENT_STAGE:
		if (!file.named_by && schedule_is_in_file(transaction, file.path))
			return schedule_check_file(transaction, file.path, add_file, check);
		return load_stage(check, file.path);
	case CONTENT_PLAYLIST:
		return load_playlist(check, file.path);
	case CONTENT_PICTURE:
		return picture_load(transaction, file.path, FIT_CONTAIN, &(struct image *){ NULL });
	case CONTENT_UNKNOWN:
		break;
	}
	return true;
}

/* It fails even if the file is sound, so that nothing is kept. */
static bool load_and_undo(struct transaction *transaction)
{
	struct check *check = CONTAINER_OF(transaction, struct check, transaction);
	bool ok = load_file(check, check->files.items[check->current]);
	check->passed = ok && !transaction_is_waiting(transaction);
	return ok && !check->passed;
}

static void try_checking(struct transaction *transaction)
{
	struct check *check = CONTAINER_OF(transaction, struct check, transaction);
	do {
		if (transaction_try(transaction) == TRY_WAITING)
			return;
		const struct checked_file *file = &check->files.items[check->current];
		if (!check->passed && file->named_by)
			error_add_context(&transaction->error, "%s: %s", file->named_by,
			                  file->kind == ASSET_SLIDE ? "an item" : "a binding");
		transaction_forget(transaction);
	} while (check->passed && ++check->current < check->files.count);
	check->has_ended = true;
	sd_event_exit(transaction->server->loop, 0);
}

bool check_file(struct server *server, const char *path, struct error *error)
{
	struct check check = { .seen = json_object() };
	add_file(&check, ASSET_DOCUMENT, path);
	transaction_init(&check.transaction, server, load_and_undo, try_checking);
	file_set_reset(&check.transaction.files, file_access_create(""));
	check.transaction.is_trusted = check.transaction.is_check = true;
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
