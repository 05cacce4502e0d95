#ifndef SERVER_FOLLOWER_H
#define SERVER_FOLLOWER_H

#include "server/transaction.h"

/* Tries a transaction that reads a document, again whenever that is saved. */
struct follower {
	/* The owner sets these two. `tried` follows each try, and may finish the follower. */
	bool (*read)(struct transaction *transaction);
	void (*tried)(struct follower *follower, enum try_outcome outcome);

	char *path; /* NULL unless it has been started */
	struct transaction transaction;
	struct file_watch *watch;
};

/* Takes over `access`. Nothing is watched before follower_try or follower_watch. */
void follower_start(struct follower *follower, struct server *server, const char *path,
                    struct file_access *access, bool is_trusted);
/* It may be started again, and need not have been started. */
void follower_finish(struct follower *follower);

void follower_try(struct follower *follower);
/* Watches for saves since `reader` has read the document. */
void follower_watch(struct follower *follower, struct transaction *reader);

#endif
