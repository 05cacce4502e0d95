#include "server/follower.h"

/* It is asked for again, so that it alone is watched, and no file that it names. */
void follower_watch(struct follower *follower, struct transaction *reader)
{
	if (transaction_ignores_saves(reader))
		return;
	uint64_t first_ask = reader->files.asks;
	struct asset_query query = { .kind = ASSET_DOCUMENT, .path = follower->path };
	file_set_get(&reader->files, &query, &(struct resource *){ NULL }, &(struct error){ 0 });
	file_set_watch(&reader->files, first_ask, follower->watch);
}

void follower_try(struct follower *follower)
{
	enum try_outcome outcome = transaction_try(&follower->transaction);
	if (outcome != TRY_WAITING) {
		follower_watch(follower, &follower->transaction);
		transaction_forget(&follower->transaction);
	}
	follower->tried(follower, outcome);
}

static void handle_ready(struct transaction *transaction)
{
	follower_try(CONTAINER_OF(transaction, struct follower, transaction));
}

static void handle_save(void *data)
{
	struct follower *follower = data;
	transaction_forget(&follower->transaction);
	follower_try(follower);
}

void follower_start(struct follower *follower, struct server *server, const char *path,
                    struct file_access *access, bool is_trusted)
{
	follower->path = xstrdup(path);
	transaction_init(&follower->transaction, server, follower->read, handle_ready);
	follower->transaction.is_trusted = is_trusted;
	file_set_reset(&follower->transaction.files, access);
	follower->watch =
		file_watch_create(server->loop, server->loader, access, handle_save, follower);
}

void follower_finish(struct follower *follower)
{
	if (!follower->path)
		return;
	transaction_finish(&follower->transaction);
	file_watch_destroy(follower->watch);
	free(follower->path);
	follower->path = NULL;
}
