#include "state/copier.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "asset/access/regular_file.h"
#include "asset/access/stamp.h"
#include "asset/decoder.h"
#include "asset/formats/arrival.h"
#include "asset/formats/listing.h"
#include "base/alloc.h"
#include "base/byte_escape.h"
#include "client/allowed_paths.h"
#include "draw/hash.h"

#define COPY_PIECE (1 << 20)
#define LEAST_FREE_PERCENT 5       /* of the disk, which the system needs too */
#define NO_COPY "0000000000000000" /* a folder needs only to be named */

struct copier {
	struct task task;
	struct workers *workers;
	struct file_access *access;
	json_t *params;
	char *folder;
	copier_done_func *done;
	void *data;

	json_t *paths;   /* as allowed_paths has them. It grows as documents are read */
	json_t *members; /* the same for the files of folders, which come last */
	json_t *set;     /* either of those */
	void *at;        /* the path in it whose turn it is */
	struct file_fetch fetch;
	struct file_access *granted;
	bool may_fetch, is_fetched;

	json_t *copies;
	uint64_t bytes;
	struct error error;
};

bool is_copy_name(const char *name)
{
	return strspn(name, "0123456789abcdef") == 16 && !strchr(name, '/');
}

static void add_roots(struct copier *copier, json_t *json, const char *key)
{
	bool holds_files = strcmp(key, "textures") == 0;
	if (json_is_string(json) && file_key_find(key)) {
		char *name = bytes_unescape(json_string_value(json));
		char *path = file_access_full_path(copier->access, name);
		allowed_paths_add(copier->paths, path);
		if (may_name_folder(key, name))
			allowed_paths_add_folder(copier->paths, path);
		free(path);
		free(name);
	}
	size_t index;
	json_t *member;
	json_array_foreach(json, index, member)
		add_roots(copier, member, key);
	json_object_foreach(json, key, member)
		add_roots(copier, member, holds_files ? "image" : key);
}

/* Takes over `own`, which may be -1. */
static bool is_same_file(int descriptor, int own)
{
	struct stat a, b;
	if (own < 0)
		return false;
	bool is_same = fstat(descriptor, &a) == 0 && fstat(own, &b) == 0 && a.st_dev == b.st_dev &&
	               a.st_ino == b.st_ino;
	close(own);
	return is_same;
}

/* This and the next leave the cause in `errno`. */
static bool has_room(const char *folder, uint64_t size)
{
	struct statvfs disk;
	if (statvfs(folder, &disk) < 0)
		return false;
	errno = ENOSPC;
	return (uint64_t)disk.f_bavail * disk.f_frsize >=
	       size + (uint64_t)disk.f_blocks * disk.f_frsize / 100 * LEAST_FREE_PERCENT;
}

static bool write_copy(const struct copier *copier, int source, off_t size, const char *path)
{
	char *draft = xasprintf("%s.XXXXXX", path);
	int descriptor = mkostemp(draft, O_CLOEXEC);
	off_t offset = 0;
	ssize_t sent = descriptor < 0 ? -1 : 1;
	while (sent > 0 && offset < size && !copier->task.cancelled)
		sent = sendfile(descriptor, source, &offset,
		                (size_t)MIN(size - offset, COPY_PIECE));
	bool ok = offset == size && descriptor >= 0 && rename(draft, path) == 0;
	int cause = sent == 0 ? ENODATA : errno;
	if (descriptor >= 0)
		close(descriptor);
	if (!ok)
		unlink(draft);
	free(draft);
	errno = cause;
	return ok;
}

/* A copy is named by its file's stamp, so each save of a file is copied once. */
static json_t *copy_file(struct copier *copier, const char *path, int descriptor)
{
	struct stat file;
	if (fstat(descriptor, &file) < 0)
		return NULL;
	uint64_t size = (uint64_t)file.st_size;
	if (copier->bytes + size > (uint64_t)MAX_COPIED_GIB << 30) {
		error_format(&copier->error,
		             "%s: one request's private files may have at most %d GiB", path,
		             MAX_COPIED_GIB);
		return NULL;
	}
	struct file_stamp stamp = file_stamp_of(&file);
	char *copy = xasprintf("%s/%016" PRIx64, copier->folder, HASH(0, stamp));
	bool ok = access(copy, F_OK) == 0 ||
	          (has_room(copier->folder, size) &&
	           write_copy(copier, descriptor, file.st_size, copy)) ||
	          error_set(&copier->error, "cannot copy %s: %s", path, strerror(errno));
	json_t *name = ok ? json_string(basename(copy)) : NULL;
	copier->bytes += ok ? size : 0;
	free(copy);
	return name;
}

static const char *current_path(const struct copier *copier)
{
	return json_string_value(json_object_iter_value(copier->at));
}

static struct resource *glance(struct copier *copier, const struct asset_decoder *decoder,
                               int descriptor)
{
	struct stat file;
	if (fstat(descriptor, &file) < 0)
		return NULL;
	struct asset_input input = { .query = &(struct asset_query){ .path = current_path(copier) },
		                     .descriptor = descriptor,
		                     .size = file.st_size,
		                     .cancelled = &copier->task.cancelled,
		                     .claim = &copier->task.claim };
	return decoder->decode(&input, &(struct error){ 0 });
}

static void keep_folder(struct copier *copier, const char *key, int descriptor)
{
	const char *path = current_path(copier);
	struct listing *listing = (struct listing *)glance(copier, &listing_decoder, descriptor);
	if (!listing)
		return;
	array_for_each(entry, &listing->entries) {
		char *member = xasprintf("%s%s", path, listing_name(listing, entry));
		allowed_paths_add(copier->members, member);
		free(member);
	}
	resource_unref(&listing->resource);
	uid_t user = file_access_user(copier->access);
	if (!is_same_file(descriptor, folder_open(AT_FDCWD, path, user, &(struct error){ 0 })))
		json_object_set_new(copier->copies, key, json_string(NO_COPY));
}

static bool needs_copy(struct copier *copier, const char *key, int descriptor)
{
	/* A private folder's copies are also its listing. */
	bool is_member = copier->set == copier->members;
	if (!(is_member && json_object_getn(copier->copies, key, (size_t)(basename(key) - key))) &&
	    is_same_file(descriptor,
	                 regular_file_open(AT_FDCWD, current_path(copier), &(struct error){ 0 })))
		return false;
	if (!is_member)
		return true;
	struct arrival *arrival = (struct arrival *)glance(copier, &arrival_decoder, descriptor);
	bool can_play = arrival && arrival->is_media && arrival->is_whole;
	resource_unref((struct resource *)arrival);
	return can_play;
}

static void keep_file(struct copier *copier, const char *key, int descriptor)
{
	const char *path = current_path(copier);
	json_t *name = json_incref(json_object_get(file_access_copies(copier->access), key));
	if (!name && needs_copy(copier, key, descriptor))
		name = copy_file(copier, path, descriptor);
	if (name)
		json_object_set_new(copier->copies, key, name);
	if (copier->set == copier->paths)
		allowed_paths_add_named(copier->paths, path, descriptor);
}

/* Returns false if it needs the file server, which only the main thread may ask. */
static bool visit(struct copier *copier)
{
	const char *clean = json_object_iter_key(copier->at);
	bool is_folder = *clean && !*basename(clean);
	int descriptor = (is_folder ? file_access_open_folder : file_access_open)(
		copier->is_fetched && copier->granted ? copier->granted : copier->access,
		current_path(copier), &(struct error){ 0 });
	if (descriptor < 0)
		return copier->is_fetched || !copier->may_fetch;
	char *key = bytes_escape(clean);
	(is_folder ? keep_folder : keep_file)(copier, key, descriptor);
	free(key);
	close(descriptor);
	return true;
}

static void run(struct task *task)
{
	struct copier *copier = CONTAINER_OF(task, struct copier, task);
	if (!copier->set) {
		add_roots(copier, copier->params, "");
		copier->set = copier->paths;
		copier->at = json_object_iter(copier->set);
	}
	while (copier->at && !task->cancelled && visit(copier)) {
		copier->is_fetched = false;
		copier->at = json_object_iter_next(copier->set, copier->at);
		if (!copier->at && copier->set == copier->paths) {
			copier->set = copier->members;
			copier->at = json_object_iter(copier->set);
		}
	}
}

static void destroy(struct copier *copier)
{
	file_access_unref(copier->granted);
	file_access_unref(copier->access);
	json_decref(copier->copies);
	json_decref(copier->members);
	json_decref(copier->paths);
	json_decref(copier->params);
	free(copier->folder);
	free(copier);
}

static void handle_fetched(struct file_fetch *fetch, struct file_access *granted, const char *cause)
{
	struct copier *copier = CONTAINER_OF(fetch, struct copier, fetch);
	file_access_unref(copier->granted);
	copier->granted = granted;
	copier->is_fetched = true;
	workers_submit(copier->workers, &copier->task);
}

static void finish(struct task *task)
{
	struct copier *copier = CONTAINER_OF(task, struct copier, task);
	if (!task->cancelled && copier->at) {
		copier->fetch = (struct file_fetch){ copier->access, current_path(copier),
			                             .done = handle_fetched };
		file_fetch_start(&copier->fetch);
		return;
	}
	if (!task->cancelled)
		copier->done(copier->data, json_incref(copier->copies),
		             copier->error.message[0] ? &copier->error : NULL);
	destroy(copier);
}

struct copier *copier_start(struct workers *workers, struct file_access *access, json_t *params,
                            const char *folder, copier_done_func *done, void *data)
{
	struct copier *copier = xcalloc(1, sizeof(*copier));
	*copier = (struct copier){
		.task = { .run = run, .finish = finish, .owner = copier, .slow = true },
		.workers = workers,
		.access = file_access_ref(access),
		.params = json_incref(params),
		.folder = xstrdup(folder),
		.done = done,
		.data = data,
		.may_fetch = file_access_may_fetch(access),
		.paths = json_object(),
		.members = json_object(),
		.copies = json_object(),
	};
	file_access_keep_fetched(access, false);
	workers_submit(workers, &copier->task);
	return copier;
}

void copier_cancel(struct copier *copier)
{
	if (copier && copier->fetch.pending) {
		file_request_cancel(copier->fetch.pending);
		destroy(copier);
	} else if (copier) {
		workers_cancel(copier->workers, &copier->task);
	}
}
