#ifndef ASSET_ACCESS_ACCESS_H
#define ASSET_ACCESS_ACCESS_H

#include <jansson.h>
#include <sys/types.h>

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

/* From now on it lists only folders that this user could. It starts as root's. */
void file_access_set_user(struct file_access *access, uid_t user);
uid_t file_access_user(const struct file_access *access);

/* `path` made absolute. Free it. */
char *file_access_full_path(const struct file_access *access, const char *path);

/* Takes over `descriptor`, which stands for `path`: a file, or a folder for all that is in it. */
void file_access_grant(struct file_access *access, const char *path, int descriptor);
/* The same for an entry of a request's `files`, where a socket called "*" is a file server. */
void file_access_receive(struct file_access *access, sd_event *loop, const char *path,
                         int descriptor);

/* Holds on to all that the file server gives, which may be gone before those can be copied. */
void file_access_keep_fetched(struct file_access *access, bool keeps);
/*
 * Opens files in `folder` in place of others. `copies` has their names, by clean path as JSON
 * spells it. It may be NULL and must not change, and `folder` must outlive all that comes of
 * `access`.
 */
void file_access_use_copies(struct file_access *access, const char *folder, json_t *copies);
const json_t *file_access_copies(const struct file_access *access);
/* Whether it may open more than our own rights do. */
bool file_access_has_clients_rights(const struct file_access *access);

/*
 * Opens a regular file, or returns -1; anything else is refused without blocking. The offset may
 * be shared with the client, so read with pread. Any thread may call it.
 */
int file_access_open(const struct file_access *access, const char *path, struct error *error);
/*
 * The same for a folder to list, whose path ends with a slash. If that path is among the copies, it
 * gives a file instead, with the names of those that are in the folder and a zero after each.
 */
int file_access_open_folder(const struct file_access *access, const char *path,
                            struct error *error);

/* Asks the file server for a file that file_access_open has failed on. */
struct file_fetch {
	struct file_access *access;
	const char *path;
	bool is_for_later; /* so it must still be had once the file server has gone */
	/* Gets a new access that opens `path`; or NULL, and the cause if the server gave one. */
	void (*done)(struct file_fetch *fetch, struct file_access *granted, const char *cause);
	struct file_request *pending; /* to cancel; NULL once it is done */
	bool may_retry; /* if `granted` fails, start again: a late server was not waited for */
};

/* Whether a fetch could succeed. */
bool file_access_may_fetch(const struct file_access *access);
/* Calls `done` once, which may be at once. */
void file_fetch_start(struct file_fetch *fetch);

/* On a worker: finds out what the descriptors that were handed over are good for. */
void file_access_examine(struct file_access *access);
bool file_access_is_examined(const struct file_access *access);

/*
 * The same rights for reading again later, with relative paths that start at `folder`. `access`
 * must have been examined. A descriptor would go on leading to what has since been replaced, and
 * keep its file system from being unmounted. So a file's is left out if there is another way to the
 * file, and a folder's if it adds nothing to our own rights. The file server comes before those
 * that are left.
 */
struct file_access *file_access_renew(const struct file_access *access, const char *folder);
/*
 * The same for what must go on whatever becomes of the client. It keeps the latest descriptor of
 * each file that it could not open by itself, and uses that rather than wait for the file server.
 */
struct file_access *file_access_renew_standing(const struct file_access *access);
/* It keeps none for this folder's files, which may be thousands, and come and go. */
void file_access_expect_many(struct file_access *access, const char *folder);
/* The same with only the file server, so that no file stays open. NULL if there is none. */
struct file_access *file_access_renew_served(const struct file_access *access);

/*
 * A name for `folder` with no "." or "..", which would pile up as file leads to file. Free it.
 * Unless it settles at once, this is for a worker, and `access` must have been examined.
 */
char *file_access_settle(const struct file_access *access, const char *folder);
bool file_access_settles_at_once(const struct file_access *access, const char *folder);

/* The rest is for watch.c. */

/* NULL if there is none, or it has gone. */
struct file_client *file_access_client(const struct file_access *access);
/* How the kernel finds `path` while `access` lives, or NULL for a bare descriptor. Free it. */
char *file_access_locate(const struct file_access *access, const char *path);
/* The same for when the file server has gone, or NULL if there is no other way then. */
char *file_access_locate_spare(const struct file_access *access, const char *path);

#endif
