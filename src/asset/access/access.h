#ifndef ASSET_ACCESS_ACCESS_H
#define ASSET_ACCESS_ACCESS_H

#include "asset/access/borrower.h"
#include "base/error.h"

/*
 * How one request's paths are opened: through the descriptors that its client handed over, or else
 * with the daemon's own rights. Loads share it across threads, so grant before the first load.
 */
struct file_access;

/* Relative paths start at `folder`, which is copied. */
struct file_access *file_access_create(const char *folder);
struct file_access *file_access_ref(struct file_access *access);
void file_access_unref(struct file_access *access);

/* Takes over `descriptor`, which stands for `path`: a file, or a folder for all that is in it. */
void file_access_grant(struct file_access *access, const char *path, int descriptor);

/* Takes over the reference. It is asked for the files that cannot be opened here. */
void file_access_set_borrower(struct file_access *access, struct borrower *borrower);
/* NULL if there is none, or its client has gone. */
struct borrower *file_access_borrower(const struct file_access *access);
/* `path` made absolute, as a borrower needs it. The caller frees it. */
char *file_access_full_path(const struct file_access *access, const char *path);

/* Keeps a copy of a borrowed descriptor, for when the client has gone. Main thread only. */
void file_access_keep_spare(struct file_access *access, const char *path, int descriptor);
/* A copy of that, or -1. */
int file_access_open_spare(const struct file_access *access, const char *path);

/*
 * Opens a regular file, or returns -1; anything else is refused without blocking. The offset may
 * be shared with the client, so read with pread.
 */
int file_access_open(const struct file_access *access, const char *path, struct error *error);

/*
 * The same rights for reading again later. A file's descriptor would go on leading to what an
 * editor has replaced, so it is left out if there is another way to the file. So is a folder's
 * that adds nothing to our own rights, since it would keep its file system from being unmounted.
 */
struct file_access *file_access_renew(const struct file_access *access);
/* The same, with relative paths that start at `folder`. */
struct file_access *file_access_renew_at(const struct file_access *access, const char *folder);
/*
 * A name for `folder` with no "." or "..", which would pile up as file leads to file. The caller
 * frees it.
 */
char *file_access_settle(const struct file_access *access, const char *folder);
/*
 * An absolute name by which the kernel finds `path` while `access` lives, or NULL if there is only
 * a descriptor of the file. The caller frees it.
 */
char *file_access_locate(const struct file_access *access, const char *path);

#endif
