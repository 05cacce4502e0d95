#ifndef SERVER_FILE_SET_H
#define SERVER_FILE_SET_H

#include <jansson.h>

#include "asset/access/watch.h"
#include "asset/loader.h"
#include "base/array.h"
#include "base/list.h"
#include "base/table.h"

/* The files that one transaction names, kept from one try of it to the next. */
struct file_set {
	struct asset_loader *loader;
	const char *folder;                 /* where relative paths start */
	struct file_access *access;         /* made on first use */
	struct file_access *lasting_access; /* likewise */
	struct list all;
	struct table by_key;
	size_t loading;
	uint64_t asks;   /* how often any file has been asked for */
	size_t failures; /* how often the answer was that it cannot be loaded */
	ARRAY(struct resource *) kept;
	/* A load has ended. `is_decisive`: it was the last, or its failure may decide a try. */
	void (*loaded)(struct file_set *files, bool is_decisive);
};

void file_set_init(struct file_set *files, struct asset_loader *loader, const char *folder,
                   void (*loaded)(struct file_set *files, bool is_decisive));
/* Cancels what is still loading and forgets the rest, but keeps its rights. */
void file_set_clear(struct file_set *files);
/* The same, and from now on uses `access`, or nothing if that is NULL. Takes over the reference. */
void file_set_reset(struct file_set *files, struct file_access *access);

/* Holds a reference to something that the next try would otherwise have to make again. */
void file_set_keep(struct file_set *files, struct resource *resource);

/* How they are opened. The result is borrowed. */
struct file_access *file_set_access(struct file_set *files);

/* These two may have to look at the disk. They then give NULL, and wait as for a file. */

/* The same rights for what outlasts the transaction, with no more held open than need be. */
struct file_access *file_set_lasting_access(struct file_set *files);
/* As file_access_settle. */
char *file_set_settle(struct file_set *files, const char *folder);

/*
 * Gives a borrowed `content`, or NULL while it loads, which it starts if need be. Returns false if
 * the file could not be loaded.
 */
bool file_set_get(struct file_set *files, const struct asset_query *query,
                  struct resource **content, struct error *error);

/* A new set of the paths that have been asked for since `asks` was `first_ask`. */
json_t *file_set_paths(const struct file_set *files, uint64_t first_ask);
/* Adds those to `watch`, and commits it. */
void file_set_watch(const struct file_set *files, uint64_t first_ask, struct file_watch *watch);

#endif
