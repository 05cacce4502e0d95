#include "builder/reload.h"

#include "base/log.h"
#include "server/events.h"
#include "server/value.h"

struct reload {
	struct list link;
	struct transaction transaction;
	struct file_watch *watch;
	char *path;
	struct stage *stage;
};

static void reload_destroy(struct reload *reload)
{
	list_remove(&reload->link);
	transaction_finish(&reload->transaction);
	file_watch_destroy(reload->watch);
	object_unref(&reload->stage->object);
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
	                         text_to_json(path), "message",
	                         failure ? text_to_json(failure->message) : NULL));
}

static bool load_again(struct transaction *transaction)
{
	struct reload *reload = CONTAINER_OF(transaction, struct reload, transaction);
	struct stage *stage;
	if (!load_stage_file(transaction, reload->path, reload->stage->object.name, &stage))
		return false;
	if (transaction_is_waiting(transaction))
		return true;
	/* Before the commit, which ends a reload whose stage has gone. */
	object_unref(&reload->stage->object);
	reload->stage = object_ref(&stage->object);
	transaction_commit(transaction);
	return true;
}

static void try_reloading(struct transaction *transaction)
{
	struct reload *reload = CONTAINER_OF(transaction, struct reload, transaction);
	enum try_outcome outcome = transaction_try(transaction);
	if (outcome == TRY_WAITING)
		return;
	file_set_watch(&transaction->files, 0, reload->watch);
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
	if (transaction_is_waiting(transaction))
		return true;
	if (!file_watch_can_see(access, path))
		return true;

	struct reload *reload = xcalloc(1, sizeof(*reload));
	transaction_init(&reload->transaction, server, load_again, try_reloading);
	file_set_reset(&reload->transaction.files, file_access_ref(access));
	reload->transaction.screen = transaction->screen;
	reload->transaction.is_trusted = transaction->is_trusted;
	reload->path = xstrdup(path);
	reload->stage = object_ref(&(*stage)->object);
	reload->watch = file_watch_create(server->loop, server->loader, access, handle_save,
	                                  &reload->transaction);
	file_set_watch(&transaction->files, first_ask, reload->watch);
	list_append(&server->reloads, &reload->link);
	return true;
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
