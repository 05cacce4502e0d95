/* The method that starts a playlist, from its parameters, a file or a folder. */
#include "server/method.h"
#include "server/value.h"
#include "shell/playlist_watch.h"
#include "state/state.h"

/* Each costs a try of the whole request. */
#define MAX_BAD_OPENERS 32

/*
 * Passes over an item for want of a file. Any other failure is a mistake in the playlist.
 * `failures` is the file set's count from before.
 */
static bool excuse(struct playlist_item *item, const struct transaction *transaction,
                   size_t failures)
{
	if (transaction->files.failures == failures)
		return false;
	item->fault = xstrdup(transaction->error.message);
	return true;
}

static bool build_item(struct playlist *playlist, struct playlist_item *item,
                       struct transaction *transaction)
{
	size_t failures = transaction->files.failures;
	struct scene_mark mark = scene_mark(transaction->scene);
	item->is_built = playlist_build(playlist, item->slide, transaction);
	if (!item->is_built)
		scene_roll_back_to(transaction->scene, mark);
	return item->is_built || excuse(item, transaction, failures);
}

static bool check_item(const struct playlist_item *item, struct transaction *transaction)
{
	return item->folder ? folder_check(item->folder, transaction)
	                    : slide_check(item->slide, transaction);
}

static bool prepare_items(struct playlist *playlist, const struct playlist_source *source,
                          struct transaction *transaction)
{
	array_for_each(item, &playlist->items)
		if (!build_item(playlist, item, transaction))
			return playlist_blame(source, item->index, &transaction->error);
	array_for_each(item, &playlist->items) {
		size_t failures = transaction->files.failures;
		if (!transaction->incomplete && item->is_built && !check_item(item, transaction) &&
		    !excuse(item, transaction, failures))
			return playlist_blame(source, item->index, &transaction->error);
	}
	return true;
}

/*
 * Moves on to the first item that can be shown. With none, it waits if it has a folder, and
 * otherwise the error is that of the very first.
 */
static bool fetch_first(struct call *call, struct playlist *playlist,
                        const struct playlist_source *source, const struct numbers_or_name *start,
                        struct stage **stage)
{
	struct transaction *transaction = call->transaction;
	const struct playlist_item *first = playlist_first(playlist, start), *awaited = NULL;
	if (playlist->goes_on && !first->fault && playlist_fetch(playlist, transaction, stage))
		return true;
	playlist->goes_on = false;

	size_t count = playlist->items.count;
	for (size_t tried = 0, bad = 0; tried < count;
	     tried++, playlist->next = (playlist->next + 1) % count) {
		struct playlist_item *item = playlist_coming(playlist);
		size_t failures = transaction->files.failures;
		if (item->fault || (!item->folder && bad == MAX_BAD_OPENERS))
			continue;
		if (playlist_fetch(playlist, transaction, stage))
			return true;
		if (item->folder) {
			item->fault = xstrdup(call->error->message);
			awaited = awaited ? awaited : item;
		} else if (excuse(item, transaction, failures)) {
			bad++;
		} else {
			return playlist_blame(source, item->index, call->error);
		}
	}
	/* The client did not find it either, so it is a slip, and not a mount that is to come. */
	if (awaited && call->request && !source->document && awaited->folder->is_missing &&
	    json_string_value(json_object_get(awaited->slide->json, "image"))[0] != '/')
		return error_set(call->error, "%s; to wait for a folder, give its full path",
		                 awaited->fault);
	if (awaited) {
		*stage = playlist_fetch_blank(playlist, transaction);
		call->result = json_pack("{so}", "waiting", text_to_json(awaited->fault));
		return true;
	}
	error_format(call->error, "%s", first->fault);
	return playlist_blame(source, first->index, call->error);
}

/* Takes the playlist, unless it fails or has to wait. */
static bool play(struct call *call, struct playlist **playlist,
                 const struct playlist_source *source, const struct numbers_or_name *start)
{
	struct transaction *transaction = call->transaction;
	struct shell *shell = shell_for(transaction);
	if ((*playlist)->items.count == 0) {
		shell_stop_playlist(shell);
		return true;
	}
	file_set_lasting_access(&transaction->files); /* so that its rights have been examined */
	if (!prepare_items(*playlist, source, transaction))
		return false;
	if (transaction->incomplete)
		return true;

	struct stage *stage = NULL;
	if (!fetch_first(call, *playlist, source, start, &stage))
		return false;
	if (!transaction_is_waiting(transaction)) {
		transaction_commit(transaction);
		shell_claim(shell, transaction);
		state_keep(call, "playlist", source->json);
		playlist_watch(*playlist, source, transaction);
		shell_play(shell, *playlist, stage, transaction);
		*playlist = NULL;
	}
	object_unref((struct object *)stage);
	return true;
}

static bool run_playlist(struct call *call, const void *data, json_t *json)
{
	const struct playlist_params *given = data;
	struct playlist_source source = { .path = given->file.path, .json = json };
	if (!!source.path + !!given->folder.path + !!given->items > 1)
		return error_set(call->error, "give either \"%s\" or \"%s\"",
		                 given->items ? "items" : "folder",
		                 source.path ? "file" : "folder");
	if (shell_is_superseded(call))
		return true;
	struct playlist *playlist;
	bool ok = playlist_read(call->transaction, &source, &playlist) &&
	          (!playlist || play(call, &playlist, &source, &given->start));
	playlist_destroy(playlist);
	return ok;
}

const struct method playlist_method = {
	.name = "playlist",
	.help = "Show stages, pictures and videos in turn, each for its time",
	.result = "`waiting` and the cause, if a folder has nothing to show yet",
	.params = { playlist_properties, picture_defaults, output_params },
	.params_size = sizeof(struct playlist_params),
	.positional = { "file" },
	.bindable = true,
	.run = run_playlist,
};
