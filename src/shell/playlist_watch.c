#include "shell/playlist_watch.h"

#include "base/log.h"
#include "builder/reload.h"

struct playlist_watch {
	struct resource resource;
	struct transaction transaction;
	struct file_watch *watch;
	char *path;
	json_t *json;
	struct playlist *playlist;
	struct playlist *saved; /* that the latest try has read */
};

static void destroy(struct resource *resource)
{
	struct playlist_watch *watch = (struct playlist_watch *)resource;
	transaction_finish(&watch->transaction);
	file_watch_destroy(watch->watch);
	json_decref(watch->json);
	free(watch->path);
	free(watch);
}

/* It is asked for again, so that it alone is watched, and no folder or sound that it names. */
static void watch_file(struct playlist_watch *watch, struct transaction *transaction)
{
	uint64_t first_ask = transaction->files.asks;
	struct asset_query query = { .kind = ASSET_DOCUMENT, .path = watch->path };
	struct error ignored;
	file_set_get(&transaction->files, &query, &(struct resource *){ NULL }, &ignored);
	file_set_watch(&transaction->files, first_ask, watch->watch);
}

static bool read_again(struct transaction *transaction)
{
	struct playlist_watch *watch =
		CONTAINER_OF(transaction, struct playlist_watch, transaction);
	struct playlist_source source = { .path = watch->path, .json = watch->json };
	return playlist_read(transaction, &source, &watch->saved);
}

static void try_reading(struct transaction *transaction)
{
	struct playlist_watch *watch =
		CONTAINER_OF(transaction, struct playlist_watch, transaction);
	enum try_outcome outcome = transaction_try(transaction);
	if (outcome != TRY_COMMITTED)
		playlist_destroy(watch->saved);
	if (outcome == TRY_WAITING)
		return;
	watch_file(watch, transaction);
	transaction_forget(transaction);
	if (outcome == TRY_ROLLED_BACK) {
		reload_report(transaction->server, watch->path, NULL, &transaction->error);
		return;
	}
	log_info("reloaded %s", watch->path);
	transaction->server->reloaded(transaction->server, NULL);
	/* Last, since that may end the playlist, and the watch with it. */
	playlist_replace(watch->playlist, watch->saved);
}

static void handle_save(void *transaction)
{
	transaction_forget(transaction);
	try_reading(transaction);
}

void playlist_watch(struct playlist *playlist, const struct playlist_source *source,
                    struct transaction *transaction)
{
	struct server *server = transaction->server;
	struct file_access *access = file_set_lasting_access(&transaction->files);
	if (!source->document || !file_watch_can_see(access, source->path))
		return;

	struct playlist_watch *watch = xcalloc(1, sizeof(*watch));
	*watch = (struct playlist_watch){
		.resource = { .references = 1, .destroy = destroy },
		.path = xstrdup(source->path),
		.json = json_incref(source->json),
		.playlist = playlist,
	};
	playlist->watch = &watch->resource;
	transaction_init(&watch->transaction, server, read_again, try_reading);
	watch->transaction.is_trusted = transaction->is_trusted;
	file_set_reset(&watch->transaction.files, file_access_ref(access));
	watch->watch = file_watch_create(server->loop, server->loader, access, handle_save,
	                                 &watch->transaction);
	watch_file(watch, transaction);
}
