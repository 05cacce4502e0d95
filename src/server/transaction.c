#include "server/transaction.h"

#include <errno.h>
#include <string.h>

#include "base/loop.h"

struct check {
	struct list link;
	struct transaction *transaction;
	struct gpu_check gpu;
	char *key, *failure;
};

static void tell_ready(void *data)
{
	struct transaction *transaction = data;
	transaction->ready(transaction);
}

static int handle_wake(sd_event_source *source, void *transaction)
{
	loop_hand_off(tell_ready, transaction);
	return 0;
}

/* Through the loop, since another transaction may be in the middle of its try. */
static void wake(struct transaction *transaction)
{
	/* A loop that has ended takes no more sources, and has nobody left to wake. */
	if (!transaction->waker &&
	    sd_event_add_defer(transaction->server->loop, &transaction->waker, handle_wake,
	                       transaction) == -ENOMEM)
		abort();
}

static void stop_waiting(struct transaction *transaction)
{
	transaction->waker = sd_event_source_disable_unref(transaction->waker);
	transaction->is_blocked = false;
	list_remove(&transaction->link);
}

static void wake_earlier(const struct transaction *transaction)
{
	list_for_each(struct transaction, other, transaction->group, link)
		if (other->serial < transaction->serial)
			wake(other);
}

static void conclude(struct transaction *transaction)
{
	stop_waiting(transaction);
	if (transaction->leads)
		wake_earlier(transaction);
	transaction->leads = false;
}

static void file_loaded(struct file_set *files, bool is_decisive)
{
	struct transaction *transaction = CONTAINER_OF(files, struct transaction, files);
	if (is_decisive)
		wake(transaction);
	else if (transaction->progress)
		transaction->progress(transaction);
}

void transaction_init(struct transaction *transaction, struct server *server,
                      bool (*run)(struct transaction *transaction),
                      void (*ready)(struct transaction *transaction))
{
	*transaction = (struct transaction){
		.server = server,
		.scene = server->scene,
		.screen = screen_next(server->screens, NULL),
		.run = run,
		.ready = ready,
	};
	list_init(&transaction->link);
	list_init(&transaction->checks);
	file_set_init(&transaction->files, server->loader, server->asset_folder, file_loaded);
}

void transaction_forget(struct transaction *transaction)
{
	stop_waiting(transaction);
	list_for_each_safe(struct check, check, &transaction->checks, link) {
		list_remove(&check->gpu.link);
		free(check->gpu.report);
		free(check->failure);
		free(check->key);
		free(check);
	}
	list_init(&transaction->checks);
	table_finish(&transaction->checks_by_key);
	transaction->pending_checks = 0;
	file_set_clear(&transaction->files);
}

void transaction_finish(struct transaction *transaction)
{
	conclude(transaction);
	transaction_forget(transaction);
	file_set_reset(&transaction->files, NULL);
}

enum try_outcome transaction_try(struct transaction *transaction)
{
	stop_waiting(transaction);
	scene_clock_catch_up(transaction->server->clock);
	transaction->tries++;
	transaction->incomplete = false;
	bool ok = transaction->run(transaction) &&
	          scene_check_references(transaction->scene, &transaction->error);
	bool waits = transaction_is_waiting(transaction) && (ok || transaction->incomplete);
	server_settle(transaction->server, ok && !waits);
	if (waits)
		return TRY_WAITING;
	conclude(transaction);
	return ok ? TRY_COMMITTED : TRY_ROLLED_BACK;
}

void transaction_commit(struct transaction *transaction)
{
	server_settle(transaction->server, true);
}

struct object *transaction_find(struct transaction *transaction, const char *path, size_t length)
{
	struct server *server = transaction->server;
	if (server->first_stages && !object_child(server->scene->root, path, strcspn(path, "/"))) {
		transaction->incomplete = true;
		transaction_block(transaction, &server->stage_seekers);
	}
	return object_find(server->scene->root, path, length, &transaction->error);
}

bool transaction_load(struct transaction *transaction, const struct asset_query *query,
                      struct resource **content)
{
	loop_yield();
	return file_set_get(&transaction->files, query, content, &transaction->error);
}

static void check_done(struct gpu_check *gpu, const struct error *failure)
{
	struct check *check = CONTAINER_OF(gpu, struct check, gpu);
	struct transaction *transaction = check->transaction;
	check->failure = failure ? xstrdup(failure->message) : NULL;
	if (--transaction->pending_checks > 0 || (!failure && transaction->files.loading))
		return;
	/* Ahead of other clients' lines, so that asking the GPU changes nobody's turn. */
	wake(transaction);
	sd_event_source_set_priority(transaction->waker, SD_EVENT_PRIORITY_NORMAL - 1);
}

bool transaction_ask(struct transaction *transaction, struct screen *screen,
                     struct gpu_question question, const struct shader_report **report)
{
	if (screen_surely_passes(screen, &question))
		return true;
	char *key = xasprintf("%p %p %p %p %d %d", (void *)screen, (void *)question.shader,
	                      (void *)question.image, (void *)question.model, question.width,
	                      question.height);
	struct check *check = table_get(&transaction->checks_by_key, key);
	if (check) {
		free(key);
	} else {
		check = xcalloc(1, sizeof(*check));
		*check = (struct check){ .transaction = transaction, .key = key };
		check->gpu = (struct gpu_check){ .question = question, .done = check_done };
		check->gpu.report = report ? xcalloc(1, sizeof(**report)) : NULL;
		list_append(&transaction->checks, &check->link);
		table_put(&transaction->checks_by_key, key, check);
		screen_queue_check(screen, &check->gpu);
		transaction->pending_checks++;
	}
	bool is_pending = !list_is_empty(&check->gpu.link);
	transaction->incomplete |= is_pending;
	if (report)
		*report = is_pending ? NULL : check->gpu.report;
	return !check->failure || error_set(&transaction->error, "%s", check->failure);
}

void transaction_join(struct transaction *transaction, struct list *group)
{
	list_remove(&transaction->link);
	list_append(group, &transaction->link);
	transaction->group = group;
}

void transaction_block(struct transaction *transaction, struct list *group)
{
	transaction->is_blocked = true;
	transaction_join(transaction, group);
}

void transactions_wake(struct list *group)
{
	list_for_each_safe(struct transaction, transaction, group, link) {
		list_remove(&transaction->link);
		wake(transaction);
	}
}

void transactions_wake_before_frames(struct list *group)
{
	list_for_each_safe(struct transaction, transaction, group, link) {
		list_remove(&transaction->link);
		wake(transaction);
		sd_event_source_set_priority(transaction->waker, SD_EVENT_PRIORITY_IMPORTANT - 1);
	}
}

void transaction_lead(struct transaction *transaction)
{
	if (!transaction->leads)
		wake_earlier(transaction);
	transaction->leads = true;
}

size_t transaction_count_leaders(const struct transaction *transaction)
{
	size_t count = 0;
	list_for_each(struct transaction, other, transaction->group, link)
		count += other->leads && other->serial > transaction->serial;
	return count;
}
