#include "builder/reload.h"

#include "base/log.h"
#include "builder/refresh.h"
#include "builder/source.h"
#include "draw/hash.h"
#include "server/events.h"
#include "server/value.h"

struct reload {
	struct list link;
	struct transaction transaction;
	struct file_watch *watch;
	char *path;
	struct stage *stage;
	/* What that was built from. */
	uint64_t text_hash;
	json_t *paths;
};

static void reload_destroy(struct reload *reload)
{
	list_remove(&reload->link);
	transaction_finish(&reload->transaction);
	file_watch_destroy(reload->watch);
	object_unref(&reload->stage->object);
	json_decref(reload->paths);
	free(reload->path);
	free(reload);
}

void reload_report(struct server *server, const char *path, const struct stage *stage,
                   const struct error *failure)
{
	if (failure)
		log_client("reload: %s", failure->message);
	else
		log_info("reloaded %s", path);
	events_publish(server, failure ? EVENT_RELOAD_FAILED : EVENT_STAGE_RELOADED,
	               json_pack("{ss? so so*}", "stage", stage ? stage->object.name : NULL, "file",
	                         path_to_json(path), "message",
	                         failure ? text_to_json(failure->message) : NULL));
}

/* Gives 0 while the file is being read. */
static bool hash_text(struct transaction *transaction, const char *path, uint64_t *hash)
{
	const struct document *document;
	bool ok = build_read_document(transaction, path, &document);
	*hash = document ? hash_bytes(document->length, document->text, document->length) : 0;
	return ok;
}

static void adopt(struct reload *reload, struct stage *stage, struct transaction *builder,
                  uint64_t first_ask)
{
	object_unref((struct object *)reload->stage);
	reload->stage = object_ref(&stage->object);
	hash_text(builder, reload->path, &reload->text_hash);
	json_decref(reload->paths);
	reload->paths = file_set_paths(&builder->files, first_ask);
}

static bool load_again(struct transaction *transaction)
{
	struct reload *reload = CONTAINER_OF(transaction, struct reload, transaction);
	uint64_t hash;
	if (!hash_text(transaction, reload->path, &hash))
		return false;
	if (hash == reload->text_hash)
		return refresh_files(transaction, &reload->stage->object, reload->paths);

	struct stage *stage;
	if (!load_stage_file(transaction, reload->path, reload->stage->object.name, &stage))
		return false;
	if (transaction_is_waiting(transaction))
		return true;
	stage->is_setting = reload->stage->is_setting;
	/* Before the commit, which ends a reload whose stage has gone. */
	adopt(reload, stage, transaction, 0);
	transaction_commit(transaction);
	return true;
}

/* A file that a client has put aside for now may be back by the next save. */
static void watch_again(struct reload *reload)
{
	const struct file_set *files = &reload->transaction.files;
	json_t *read = file_set_paths(files, 0), *unused;
	const char *path;
	json_object_foreach(reload->paths, path, unused)
		if (!json_object_get(read, path))
			file_watch_add(reload->watch, path, NULL);
	json_decref(read);
	file_set_watch(files, 0, reload->watch);
}

static void try_reloading(struct transaction *transaction)
{
	struct reload *reload = CONTAINER_OF(transaction, struct reload, transaction);
	enum try_outcome outcome = transaction_try(transaction);
	if (outcome == TRY_WAITING)
		return;
	watch_again(reload);
	if (outcome == TRY_COMMITTED)
		transaction->server->reloaded(transaction->server);
	reload_report(transaction->server, reload->path, reload->stage,
	              outcome == TRY_ROLLED_BACK ? &transaction->error : NULL);
	transaction_forget(transaction);
}

static void handle_save(void *transaction)
{
	transaction_forget(transaction);
	try_reloading(transaction);
}

bool load_and_watch(struct transaction *transaction, const char *path, const char *name,
                    struct stage **stage)
{
	struct server *server = transaction->server;
	struct file_access *access = file_set_lasting_access(&transaction->files);
	uint64_t first_ask = transaction->files.asks;
	if (!load_stage_file(transaction, path, name, stage))
		return false;
	if (transaction_is_waiting(transaction) || !file_watch_can_see(access, path) ||
	    transaction_ignores_saves(transaction))
		return true;

	struct reload *reload = xcalloc(1, sizeof(*reload));
	transaction_init(&reload->transaction, server, load_again, try_reloading);
	file_set_reset(&reload->transaction.files, file_access_ref(access));
	reload->transaction.screen = transaction->screen;
	reload->transaction.is_trusted = transaction->is_trusted;
	reload->path = xstrdup(path);
	adopt(reload, *stage, transaction, first_ask);
	reload->watch = file_watch_create(server->loop, server->loader, access, handle_save,
	                                  &reload->transaction);
	file_set_watch(&transaction->files, first_ask, reload->watch);
	list_append(&server->reloads, &reload->link);
	return true;
}

struct file_access *reload_access(const struct server *server, const struct stage *stage)
{
	list_for_each(struct reload, reload, &server->reloads, link)
		if (reload->stage == stage)
			return reload->transaction.files.access;
	return NULL;
}

void reloads_prune(struct server *server)
{
	list_for_each_safe(struct reload, reload, &server->reloads, link)
		if (!reload->stage->object.parent)
			reload_destroy(reload);
}

void reloads_finish(struct server *server)
{
	list_for_each_safe(struct reload, reload, &server->reloads, link)
		reload_destroy(reload);
}
