/* The method that starts a playlist, from its parameters or from a file. */
#include "server/method.h"
#include "shell/playlist_watch.h"
#include "shell/shell.h"

/* Each costs a try of the whole request. */
#define MAX_BAD_OPENERS 32

struct play_params {
	struct playlist_params list; /* first, where playlist_properties expects it */
	struct file_value file;
};

static const struct property file_params[] = {
	{ FIELD(struct play_params, file), FILE_OF(ASSET_DOCUMENT),
	  .help = "The other parameters as JSON; those given here win" },
	{ 0 },
};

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

static bool prepare_items(struct playlist *playlist, const struct playlist_source *source,
                          struct transaction *transaction)
{
	array_for_each(item, &playlist->items)
		if (!build_item(playlist, item, transaction))
			return playlist_blame(source, item->index, &transaction->error);
	array_for_each(item, &playlist->items) {
		size_t failures = transaction->files.failures;
		if (!transaction->incomplete && item->is_built &&
		    !slide_check(item->slide, transaction) && !excuse(item, transaction, failures))
			return playlist_blame(source, item->index, &transaction->error);
	}
	return true;
}

/* Moves on to the first item that can be shown. With none, the error is that of the very first. */
static bool fetch_first(struct playlist *playlist, const struct playlist_source *source,
                        struct transaction *transaction, struct stage **stage)
{
	struct error *error = &transaction->error;
	const struct playlist_item *first = playlist_first(playlist);
	for (int bad = 0; playlist->next < playlist->items.count && bad < MAX_BAD_OPENERS;
	     playlist->next++) {
		struct playlist_item *item = &playlist->items.items[playlist->next];
		size_t failures = transaction->files.failures;
		if (item->fault)
			continue;
		if (slide_fetch(item->slide, transaction, stage))
			return true;
		if (!excuse(item, transaction, failures))
			return playlist_blame(source, item->index, error);
		bad++;
	}
	error_format(error, "%s", first->fault);
	return playlist_blame(source, first->index, error);
}

/* Takes the playlist, unless it fails or has to wait. */
static bool start(struct playlist **playlist, const struct playlist_source *source,
                  struct transaction *transaction)
{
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
	if (!fetch_first(*playlist, source, transaction, &stage))
		return false;
	if (!transaction_is_waiting(transaction)) {
		transaction_commit(transaction);
		shell_claim(shell, transaction);
		playlist_watch(*playlist, source, transaction);
		shell_play(shell, *playlist, stage, transaction);
		*playlist = NULL;
	}
	object_unref((struct object *)stage);
	return true;
}

static bool run_playlist(struct call *call, const void *data, json_t *json)
{
	const struct play_params *given = data;
	struct playlist_source source = { .path = given->file.path, .json = json };
	if (source.path && given->list.items)
		return error_set(call->error, "give either \"items\" or \"file\"");
	if (shell_is_superseded(call))
		return true;
	struct playlist *playlist;
	bool ok = playlist_read(call->transaction, &source, &playlist) &&
	          (!playlist || start(&playlist, &source, call->transaction));
	playlist_destroy(playlist);
	return ok;
}

const struct method playlist_method = {
	.name = "playlist",
	.help = "Show stages, pictures and videos in turn, each for its time",
	.params = { playlist_properties, file_params, output_params },
	.params_size = sizeof(struct play_params),
	.positional = { "file" },
	.bindable = true,
	.run = run_playlist,
};
