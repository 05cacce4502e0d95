#ifndef COMMAND_FILES_H
#define COMMAND_FILES_H

#include "asset/loader.h"
#include "base/array.h"
#include "base/list.h"
#include "base/table.h"

/* The files that one request names, kept from one try of it to the next. */
struct request_files {
	struct asset_loader *loader;
	const char *folder;
	struct file_access *access;         /* made on first use */
	struct file_access *lasting_access; /* likewise */
	struct list all;
	struct table by_key;
	size_t loading;
	uint64_t asks; /* how often any file has been asked for */
	ARRAY(struct resource *) kept;
	/* Called when the last load ends, or as soon as one fails to decode. */
	void (*ready)(struct request_files *files);
	/* Optional: called when any other load ends. */
	void (*progress)(struct request_files *files);
};

void request_files_init(struct request_files *files, struct asset_loader *loader,
                        const char *folder, void (*ready)(struct request_files *files));
/* Cancels what is still loading. May be called twice. */
void request_files_finish(struct request_files *files);

/* Holds a reference to something that the next try would otherwise have to make again. */
void request_files_keep(struct request_files *files, struct resource *resource);

/* How they are opened. The result is borrowed. */
struct file_access *request_files_access(struct request_files *files);
/* The same rights for what outlasts the request, with no more held open than need be. */
struct file_access *request_files_lasting_access(struct request_files *files);
/* Takes over `descriptor`. A socket by the name of "*" leads to a client that lends files. */
void request_files_grant(struct request_files *files, const char *path, int descriptor);

/*
 * Gives a borrowed `content`, or NULL while it loads, which it starts if need be. Returns false if
 * the file could not be loaded.
 */
bool request_files_get(struct request_files *files, const struct asset_query *query,
                       struct resource **content, struct error *error);

/* Visits the files that have been asked for since `asks` was `first_ask`. */
void request_files_visit(const struct request_files *files, uint64_t first_ask,
                         void (*visit)(void *data, const char *path, struct timespec read_at),
                         void *data);

#endif
