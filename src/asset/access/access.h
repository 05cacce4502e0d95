#ifndef ASSET_ACCESS_ACCESS_H
#define ASSET_ACCESS_ACCESS_H

#include "asset/access/file_client.h"
#include "base/error.h"

/*
 * The one way to a request's files. A path is opened through the nearest descriptor that the client
 * has handed over, or else with the daemon's own rights, or else by the client's file server. Loads
 * share it across threads, so hand everything over before the first.
 */
struct file_access;

/* Relative paths start at `folder`, which is copied. An empty one is the working folder. */
struct file_access *file_access_create(const char *folder);
struct file_access *file_access_ref(struct file_access *access);
void file_access_unref(struct file_access *access);
/* It is absolute. */
const char *file_access_folder(const struct file_access *access);

/* `path` made absolute. Free it. */
char *file_access_full_path(const struct file_access *access, const char *path);

/* Takes over `descriptor`, which stands for `path`: a file, or a folder for all that is in it. */
void file_access_grant(struct file_access *access, const char *path, int descriptor);
/* The same for an entry of a request's `files`, where a socket called "*" is a file server. */
void file_access_receive(struct file_access *access, sd_event *loop, const char *path,
                         int descriptor);

/*
 * Opens a regular file, or returns -1; anything else is refused without blocking. The offset may
 * be shared with the client, so read with pread. Any thread may call it.
 */
int file_access_open(const struct file_access *access, const char *path, struct error *error);

/* Asks the file server for a file that file_access_open has failed on. */
struct file_fetch {
	struct file_access *access;
	const char *path;
	bool is_for_later; /* so it must still be had once the file server has gone */
	/* Gets a new access that opens `path`; or NULL, and the cause if the server gave one. */
	void (*done)(struct file_fetch *fetch, struct file_access *granted, const char *cause);
	struct file_request *pending; /* to cancel; NULL once it is done */
};

/* Calls `done` once, which may be at once. */
void file_fetch_start(struct file_fetch *fetch);

/*
 * The same rights for reading again later, with relative paths that start at `folder`. A file's
 * descriptor would go on leading to what an editor has replaced, so it is left out if there is
 * another way to the file. So is a folder's that adds nothing to our own rights, since it would
 * keep its file system from being unmounted.
 */
struct file_access *file_access_renew(const struct file_access *access, const char *folder);
/* A name for `folder` with no "." or "..", which would pile up as file leads to file. Free it. */
char *file_access_settle(const struct file_access *access, const char *folder);

/* The rest is for watch.c. */

/* NULL if there is none, or it has gone. */
struct file_client *file_access_client(const struct file_access *access);
/* A name by which the kernel finds `path` while `access` lives, or NULL for a bare descriptor. Free
 * it. */
char *file_access_locate(const struct file_access *access, const char *path);

#endif
