#include "shell/playlist_watch.h"

#include "base/log.h"
#include "builder/reload.h"
#include "server/follower.h"

struct playlist_watch {
	struct resource resource;
	struct follower file;
	json_t *json;
	struct playlist *playlist;
	struct playlist *saved; /* that the latest try has read */
};

static void destroy(struct resource *resource)
{
	struct playlist_watch *watch = (struct playlist_watch *)resource;
	follower_finish(&watch->file);
	json_decref(watch->json);
	free(watch);
}

static bool read_again(struct transaction *transaction)
{
	struct playlist_watch *watch =
		CONTAINER_OF(transaction, struct playlist_watch, file.transaction);
	struct playlist_source source = { .path = watch->file.path, .json = watch->json };
	return playlist_read(transaction, &source, &watch->saved);
}

static void handle_tried(struct follower *file, enum try_outcome outcome)
{
	struct playlist_watch *watch = CONTAINER_OF(file, struct playlist_watch, file);
	struct server *server = file->transaction.server;
	if (outcome == TRY_ROLLED_BACK)
		reload_report(server, file->path, NULL, &file->transaction.error);
	if (outcome != TRY_COMMITTED) {
		playlist_destroy(watch->saved);
		return;
	}
	log_info("reloaded %s", file->path);
	server->reloaded(server);
	/* Last, since that may end the playlist, and the watch with it. */
	playlist_replace(watch->playlist, watch->saved);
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
		.file = { .read = read_again, .tried = handle_tried },
		.json = json_incref(source->json),
		.playlist = playlist,
	};
	playlist->watch = &watch->resource;
	follower_start(&watch->file, server, source->path, file_access_ref(access),
	               transaction->is_trusted);
	follower_watch(&watch->file, transaction);
}
