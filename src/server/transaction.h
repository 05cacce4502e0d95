#ifndef SERVER_TRANSACTION_H
#define SERVER_TRANSACTION_H

#include "server/file_set.h"
#include "server/server.h"

/*
 * A change that takes effect whole or not at all. It is simply tried. If it meets a file that is
 * not decoded yet, or needs an answer from the GPU, it is undone, and tried again once they are all
 * in. So `run` never blocks, and leaves what the journal cannot undo until after
 * transaction_commit.
 */
struct transaction {
	struct server *server;
	struct scene *scene;
	struct screen *screen; /* that it is for; at first the main one */
	uint64_t serial;       /* of a request or a binding; a later one's is greater */
	bool is_trusted;       /* comes of the daemon's settings, and not of a client */
	bool is_first;         /* shows a screen's `stage` setting */
	bool is_scheduled;     /* is one of a schedule's own requests */
	bool is_check;         /* so what would be done without is a fault */
	struct file_set files;
	struct error error;

	/* Makes the change in the scene's journal, or sets `error` and returns false. */
	bool (*run)(struct transaction *transaction);
	/* From the event loop: it is time for another transaction_try. */
	void (*ready)(struct transaction *transaction);
	/* Optional: one of several files is in. */
	void (*progress)(struct transaction *transaction);

	unsigned tries;  /* with the present one */
	bool incomplete; /* this try lacks something, so a failure may only come of that */
	struct build_source *source; /* while a stage file is being built */

	/* Its own. */
	struct list link; /* see transaction_join */
	struct list *group;
	bool is_blocked, leads;
	struct list checks;
	struct table checks_by_key;
	size_t pending_checks;
	sd_event_source *waker;
};

enum try_outcome {
	TRY_COMMITTED,
	TRY_WAITING, /* `ready` will be called */
	TRY_ROLLED_BACK,
};

void transaction_init(struct transaction *transaction, struct server *server,
                      bool (*run)(struct transaction *transaction),
                      void (*ready)(struct transaction *transaction));
void transaction_finish(struct transaction *transaction);
/* Stops waiting, and forgets its files, so that a later try looks at the disk again. */
void transaction_forget(struct transaction *transaction);

/* The scene's journal must be empty. */
enum try_outcome transaction_try(struct transaction *transaction);

/* The rest is for `run`. */

static inline bool transaction_is_waiting(const struct transaction *transaction)
{
	return transaction->files.loading || transaction->pending_checks || transaction->is_blocked;
}

static inline bool transaction_ignores_saves(const struct transaction *transaction)
{
	return transaction->is_trusted && transaction->server->ignores_saves;
}

/* Follows the first `length` bytes of `path`. Waits if its stage may be a first one that loads. */
struct object *transaction_find(struct transaction *transaction, const char *path, size_t length);
/* Gives a borrowed `content`, or NULL while it loads. Fails if the file cannot be loaded. */
bool transaction_load(struct transaction *transaction, const struct asset_query *query,
                      struct resource **content);
/*
 * Fails if the answer is no, and waits if it is not known. What `question` points to must be in the
 * set of files. `report` may be NULL; for a shader it gets the compiler's, or NULL while it waits.
 */
bool transaction_ask(struct transaction *transaction, struct screen *screen,
                     struct gpu_question question, const struct shader_report **report);

/* If it has to wait, transactions_wake on `group` cuts that short. It is in one group at most. */
void transaction_join(struct transaction *transaction, struct list *group);
/* Makes it wait for that. */
void transaction_block(struct transaction *transaction, struct list *group);
void transactions_wake(struct list *group);
/* The same, and they are tried even before a frame that is due. */
void transactions_wake_before_frames(struct list *group);
/* Has the earlier ones in its group tried again, now and once it is over. */
void transaction_lead(struct transaction *transaction);
/* How many later ones in its group have called that. */
size_t transaction_count_leaders(const struct transaction *transaction);

/* Keeps what has been changed so far, ahead of a step that cannot fail. It must not be waiting. */
void transaction_commit(struct transaction *transaction);

#endif
