#ifndef ASSET_ACCESS_BORROWER_H
#define ASSET_ACCESS_BORROWER_H

#include <systemd/sd-event.h>

#include "base/list.h"
#include "base/table.h"

/*
 * Our end of a socket on which a client opens and watches the files that we have no rights to.
 * docs/files.md has the messages. For the main thread only, which it never blocks.
 */
struct borrower;
struct borrowing;

/* Takes over `socket`. Returns NULL if it is not one of packets, or cannot be listened to. */
struct borrower *borrower_create(sd_event *loop, int socket);
/* These three take NULL. The last reference hangs up, which tells the client that it may go. */
struct borrower *borrower_ref(struct borrower *borrower);
void borrower_unref(struct borrower *borrower);
bool borrower_is_served(const struct borrower *borrower);

/* Takes over `descriptor`. If that is -1, `cause` says why, or is NULL if the client did not. */
typedef void borrowing_done_func(void *data, int descriptor, const char *cause);

/* The borrower must be served. Calls `done` once, later, from the event loop. */
struct borrowing *borrower_open(struct borrower *borrower, const char *path,
                                borrowing_done_func *done, void *data);
/* `done` is not called. */
void borrowing_cancel(struct borrowing *borrowing);

/* Hears of saves to some files. Whoever has one holds a reference to its borrower. */
struct borrowed_watch {
	struct list link;
	struct list files;
	struct table by_path;
	void (*saved)(struct borrowed_watch *watch); /* must not finish any watch */
};

void borrowed_watch_init(struct borrowed_watch *watch, void (*saved)(struct borrowed_watch *));
/* Leaves it as borrowed_watch_init does. */
void borrowed_watch_finish(struct borrowed_watch *watch);
/* The borrower must be served, and the same for all of a watch's files. */
void borrowed_watch_add(struct borrowed_watch *watch, struct borrower *borrower, const char *path);

#endif
