#include "shell/startup.h"

#include "base/log.h"
#include "builder/reload.h"
#include "server/session.h"
#include "server/value.h"
#include "shell/builtin_stage.h"
#include "shell/content.h"

struct startup {
	struct transaction transaction;
	struct shell *shell;
	const char *path;
	bool is_overlay, has_tried;
	enum content content;
	struct stage *placeholder; /* the loading stage, and then any that tells of a failure */
	struct stage *stage;       /* that the latest try has made, or has found in its way */
	char *name;                /* of that stage, once it is loaded */
	struct file_watch *watch;  /* after a failure, and of a picture */
};

static struct startup *startup_of(struct transaction *transaction)
{
	return CONTAINER_OF(transaction, struct startup, transaction);
}

static void show_progress(struct transaction *transaction)
{
	struct startup *startup = startup_of(transaction);
	const struct file_set *files = &transaction->files;
	if (startup->has_tried || startup->is_overlay)
		return;
	loading_stage_set_progress(startup->placeholder,
	                           1 - (double)files->loading / (double)files->by_key.count);
	shell_update(startup->shell);
}

/* As a request that came before all later ones, so whatever a client shows wins. */
static bool run_method(struct startup *startup, const char *name, const char *key)
{
	struct transaction *transaction = &startup->transaction;
	struct server *server = transaction->server;
	json_t *params = json_pack("{so so}", key, path_to_json(startup->path), "output",
	                           text_to_json(screen_name(startup->shell->screen)));
	/* For a stage that it names in vain, it would wait on itself. */
	unsigned first_stages = server->first_stages;
	server->first_stages = 0;
	bool ok = method_call(method_find(server, name, NULL), transaction, NULL, params, NULL);
	server->first_stages = first_stages;
	json_decref(params);
	return ok;
}

static bool load_stage(struct startup *startup)
{
	struct transaction *transaction = &startup->transaction;
	const struct table *stages = &transaction->scene->root->children_by_name;
	size_t count = stages->count;
	struct stage *stage;
	if (!load_and_watch(transaction, startup->path, NULL, &stage))
		return false;
	if (transaction_is_waiting(transaction))
		return true;
	stage->is_setting = true;
	startup->stage = object_ref(&stage->object);
	/* It gives way to a stage of that name that a client or another screen has made. */
	return stages->count > count;
}

static bool load(struct transaction *transaction)
{
	struct startup *startup = startup_of(transaction);
	startup->content = content_detect(transaction, startup->path);
	if (startup->is_overlay && startup->content != CONTENT_UNKNOWN)
		return run_method(startup, "overlay",
		                  startup->content == CONTENT_PICTURE ? "image" : "file");
	switch (startup->content) {
	case CONTENT_STAGE:
		return load_stage(startup);
	case CONTENT_PLAYLIST:
		return run_method(startup, "playlist", "file");
	case CONTENT_PICTURE:
		return run_method(startup, "show", "image");
	case CONTENT_UNKNOWN:
		break;
	}
	return true;
}

static void handle_save(void *transaction);

static void keep_watching(struct startup *startup)
{
	struct transaction *transaction = &startup->transaction;
	if (!startup->watch)
		startup->watch =
			file_watch_create(transaction->server->loop, transaction->server->loader,
		                          transaction->files.access, handle_save, transaction);
	file_set_watch(&transaction->files, 0, startup->watch);
}

static void show_failure(struct startup *startup)
{
	struct transaction *transaction = &startup->transaction;
	log_error("%s", transaction->error.message);
	if (startup->is_overlay)
		return;
	struct stage *stage =
		failure_stage_create(screen_area(transaction->screen),
	                             "The stage could not be loaded", transaction->error.message);
	shell_replace(startup->shell, startup->placeholder, stage);
	object_unref(&startup->placeholder->object);
	startup->placeholder = stage;
}

static void try_loading(struct transaction *transaction)
{
	struct startup *startup = startup_of(transaction);
	struct server *server = transaction->server;
	bool is_first = !startup->has_tried;
	enum try_outcome outcome = transaction_try(transaction);
	if (outcome == TRY_WAITING) {
		show_progress(transaction);
		return;
	}

	struct stage *stage = startup->stage;
	bool has_failed = !stage && outcome == TRY_ROLLED_BACK;
	startup->has_tried = true;
	if (stage && (is_first || outcome == TRY_COMMITTED))
		shell_replace(startup->shell, startup->placeholder,
		              (struct stage *)scene_find(server->scene, stage->object.name, NULL));
	else if (is_first && has_failed)
		show_failure(startup);
	if (!is_first && (has_failed || outcome == TRY_COMMITTED))
		reload_report(server, startup->path, stage,
		              has_failed ? &transaction->error : NULL);
	if (stage && !startup->name)
		startup->name = xstrdup(stage->object.name);
	object_unref((struct object *)stage);

	/* A stage and a playlist watch their own files. */
	bool shows_picture = !startup->is_overlay && startup->content == CONTENT_PICTURE &&
	                     startup->shell->claim == transaction->serial;
	if (!transaction_ignores_saves(transaction) && (has_failed || shows_picture)) {
		keep_watching(startup);
	} else {
		file_watch_destroy(startup->watch);
		startup->watch = NULL;
	}
	transaction_forget(transaction);
	server->first_stages -= is_first;
	transactions_wake(&server->stage_seekers);
	sessions_wake(server);
}

static void handle_save(void *transaction)
{
	transaction_forget(transaction);
	try_loading(transaction);
}

struct startup *startup_create(struct shell *shell, const char *path, bool is_overlay)
{
	struct server *server = shell->group->server;
	struct startup *startup = xcalloc(1, sizeof(*startup));
	*startup = (struct startup){ .shell = shell, .path = path, .is_overlay = is_overlay };
	if (!is_overlay) {
		startup->placeholder = loading_stage_create(screen_area(shell->screen));
		shell_show(shell, startup->placeholder, NULL, NULL);
	}
	server->first_stages++;

	struct transaction *transaction = &startup->transaction;
	transaction_init(transaction, server, load, try_loading);
	file_set_reset(&transaction->files, file_access_create(""));
	transaction->screen = shell->screen;
	transaction->serial = shell->claim;
	transaction->is_trusted = transaction->is_first = true;
	transaction->progress = show_progress;
	try_loading(transaction);
	return startup;
}

void startup_unload(const struct startup *startup)
{
	struct scene *scene = startup->transaction.scene;
	struct object *stage = startup->name ? scene_find(scene, startup->name, NULL) : NULL;
	if (stage) {
		scene_remove(scene, stage);
		server_settle(startup->transaction.server, true);
	}
}

void startup_destroy(struct startup *startup)
{
	if (!startup)
		return;
	startup->transaction.server->first_stages -= !startup->has_tried;
	transactions_wake(&startup->transaction.server->stage_seekers);
	transaction_finish(&startup->transaction);
	free(startup->name);
	file_watch_destroy(startup->watch);
	object_unref((struct object *)startup->placeholder);
	free(startup);
}
