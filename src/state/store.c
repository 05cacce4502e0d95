#include "state/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "asset/access/stamp.h"
#include "base/alloc.h"
#include "base/log.h"
#include "draw/hash.h"
#include "state/copier.h"

struct store {
	char *folder, *file, *copies, *runtime, *recent;
	int lock; /* the folder, or -1 */
	char *synced_text;
	json_t *synced_copies, *recent_copies; /* sets of names */
};

static bool fail(const char *path, struct error *error)
{
	return error_set(error, "%s: %s", path, strerror(errno));
}

static bool sync_path(const char *path)
{
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	bool ok = descriptor >= 0 && fsync(descriptor) == 0;
	if (descriptor >= 0)
		close(descriptor);
	return ok;
}

static void make_folder(const char *path)
{
	char *parent = xasprintf("%s/..", path);
	if (mkdir(path, 0700) == 0) {
		sync_path(parent);
	} else if (errno == ENOENT && basename(path) > path + 1) {
		char *above = xasprintf("%.*s", (int)(basename(path) - path - 1), path);
		make_folder(above);
		free(above);
		mkdir(path, 0700);
	}
	free(parent);
}

static int is_foreign(const struct dirent *entry)
{
	const char *name = entry->d_name;
	return name[0] != '.' && strncmp(name, "state.", 6) != 0 && strcmp(name, "copies") != 0 &&
	       strcmp(name, "lost+found") != 0;
}

/* A folder that serves others too, as /tmp does, is left as it is. What we put in it is private. */
static void make_private(const struct store *store, const struct stat *folder)
{
	struct dirent **entries = NULL;
	int count = scandir(store->folder, &entries, is_foreign, NULL);
	if (count == 0 && folder->st_mode & 077 && !(folder->st_mode & S_ISVTX))
		fchmod(store->lock, 0700);
	while (count > 0)
		free(entries[--count]);
	free((void *)entries);
}

/* Before each write, since the folder may have been deleted, or mounted over. Leaves `errno`. */
static bool take_folder(struct store *store)
{
	struct stat folder, locked;
	make_folder(store->folder);
	int cause = errno;
	if (stat(store->folder, &folder) < 0) {
		errno = cause;
		return false;
	}
	if (store->lock < 0 || fstat(store->lock, &locked) < 0 || folder.st_dev != locked.st_dev ||
	    folder.st_ino != locked.st_ino) {
		int lock = open(store->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		if (lock < 0)
			return false;
		if (flock(lock, LOCK_EX | LOCK_NB) < 0 && errno == EWOULDBLOCK) {
			close(lock);
			errno = EBUSY;
			return false;
		}
		if (store->lock >= 0)
			close(store->lock);
		store->lock = lock;
		make_private(store, &folder);
	}
	make_folder(store->copies);
	return true;
}

static char *make_runtime_folder(const char *folder)
{
	const char *given = getenv("RUNTIME_DIRECTORY");
	char *path = xasprintf("%s/scanstage-%016" PRIx64,
	                       given && access(given, W_OK) == 0 ? given : "/dev/shm",
	                       hash_bytes(geteuid(), folder, strlen(folder)));
	mkdir(path, 0700);
	struct stat made;
	if (lstat(path, &made) == 0 && S_ISDIR(made.st_mode) && made.st_uid == geteuid() &&
	    !(made.st_mode & 077))
		return path;
	free(path);
	return NULL;
}

/* Recent changes hold only for the file that they follow, so that one can be replaced by hand. */
static bool stamp_file(const struct store *store, char text[static 17])
{
	struct stat file;
	if (stat(store->file, &file) < 0)
		return false;
	struct file_stamp stamp = file_stamp_of(&file);
	snprintf(text, 17, "%016" PRIx64, HASH(0, stamp));
	return true;
}

static json_t *copies_of(const json_t *state)
{
	json_t *names = json_object(), *request, *name;
	size_t index;
	const char *path;
	json_array_foreach(json_object_get(state, "requests"), index, request)
		json_object_foreach(json_object_get(request, "copies"), path, name)
			if (json_is_string(name))
				json_object_set_new(names, json_string_value(name), json_true());
	return names;
}

static void sweep(const struct store *store)
{
	DIR *folder = opendir(store->copies);
	if (!folder)
		return;
	for (const struct dirent *entry; (entry = readdir(folder));)
		if (is_copy_name(entry->d_name) &&
		    !json_object_get(store->synced_copies, entry->d_name) &&
		    !json_object_get(store->recent_copies, entry->d_name))
			unlinkat(dirfd(folder), entry->d_name, 0);
	closedir(folder);
}

static json_t *read_recent(const struct store *store)
{
	char stamp[17];
	json_t *recent = store->recent ? json_load_file(store->recent, 0, NULL) : NULL;
	json_t *state =
		stamp_file(store, stamp) ? json_incref(json_object_get(recent, stamp)) : NULL;
	json_decref(recent);
	return state;
}

static bool read_state(struct store *store, json_t **state, struct error *error)
{
	*state = NULL;
	if (access(store->file, F_OK) == 0) {
		json_t *synced = json_load_file(store->file, 0, NULL);
		double version = json_number_value(json_object_get(synced, "version"));
		if (version > STATE_VERSION) {
			json_decref(synced);
			return error_set(error,
			                 "%s has format version %g, and this scanstaged reads only "
			                 "up to %d; update scanstage, or delete the file",
			                 store->file, version, STATE_VERSION);
		}
		store->synced_text = synced ? json_dumps(synced, JSON_COMPACT) : NULL;
		store->synced_copies = copies_of(synced);
		*state = read_recent(store);
		if (*state)
			json_decref(synced);
		else
			*state = synced ? synced : json_null();
	}
	/* Any other copy may have been cut short. */
	store->recent_copies = copies_of(*state);
	sweep(store);
	return true;
}

struct store *store_open(const char *folder, json_t **state, struct error *error)
{
	struct store *store = xcalloc(1, sizeof(*store));
	*store = (struct store){
		.folder = xstrdup(folder),
		.file = xasprintf("%s/state.json", folder),
		.copies = xasprintf("%s/copies", folder),
		.lock = -1,
	};
	if (!take_folder(store) && errno == EBUSY) {
		error_format(error, "another scanstaged uses %s", folder);
		store_close(store);
		return NULL;
	}
	store->runtime = make_runtime_folder(folder);
	store->recent = store->runtime ? xasprintf("%s/recent.json", store->runtime) : NULL;
	if (read_state(store, state, error))
		return store;
	store_close(store);
	return NULL;
}

void store_close(struct store *store)
{
	if (!store)
		return;
	if (store->runtime)
		rmdir(store->runtime);
	if (store->lock >= 0)
		close(store->lock);
	json_decref(store->synced_copies);
	json_decref(store->recent_copies);
	free(store->synced_text);
	free(store->recent);
	free(store->runtime);
	free(store->copies);
	free(store->file);
	free(store->folder);
	free(store);
}

const char *store_copies_folder(const struct store *store)
{
	return store->copies;
}

const char *store_runtime_folder(const struct store *store)
{
	return store->runtime;
}

bool store_set_aside(struct store *store, const char *suffix, const char *why)
{
	char *aside = xasprintf("%s.%s", store->file, suffix);
	bool is_moved = rename(store->file, aside) == 0;
	log_error("the saved state %s, so it is set aside%s%s; starting from the settings", why,
	          is_moved ? " as " : "", is_moved ? aside : "");
	free(aside);
	free(store->synced_text);
	store->synced_text = NULL;
	return is_moved;
}

static bool replace_file(const char *path, const char *text, bool syncs, struct error *error)
{
	char *draft = xasprintf("%s.new", path);
	int descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
	bool ok = (descriptor >= 0 && dprintf(descriptor, "%s\n", text) > 0 &&
	           (!syncs || fsync(descriptor) == 0) && rename(draft, path) == 0) ||
	          fail(path, error);
	if (descriptor >= 0)
		close(descriptor);
	if (!ok)
		unlink(draft);
	free(draft);
	return ok;
}

static bool sync_new_copies(const struct store *store, struct error *error)
{
	bool ok = true, has_any = false;
	const char *name;
	json_t *unused;
	json_object_foreach(store->recent_copies, name, unused) {
		if (!ok || json_object_get(store->synced_copies, name))
			continue;
		char *path = xasprintf("%s/%s", store->copies, name);
		ok = sync_path(path) || errno == ENOENT || fail(path, error);
		has_any = true;
		free(path);
	}
	return ok && (!has_any || sync_path(store->copies) || fail(store->copies, error));
}

static bool write_synced(struct store *store, const char *text, struct error *error)
{
	if (!take_folder(store))
		return fail(store->folder, error);
	if (!sync_new_copies(store, error) || !replace_file(store->file, text, true, error))
		return false;
	free(store->synced_text);
	store->synced_text = NULL;
	if (fsync(store->lock) < 0 && errno != EINVAL) {
		/* Either file may be the one that a power cut leaves. */
		json_object_update(store->synced_copies, store->recent_copies);
		return fail(store->folder, error);
	}
	store->synced_text = xstrdup(text);
	json_decref(store->synced_copies);
	store->synced_copies = json_copy(store->recent_copies);
	return true;
}

static void write_recent(const struct store *store, const char *stamp, const char *text)
{
	char *recent = xasprintf("{\"%s\":%s}", stamp, text);
	if (store->recent && !replace_file(store->recent, recent, false, &(struct error){ 0 }))
		unlink(store->recent);
	free(recent);
}

enum store_outcome store_write(struct store *store, const json_t *state, bool syncs,
                               struct error *error)
{
	char stamp[17], *text = json_dumps(state, JSON_COMPACT);
	if (!text) {
		error_format(error, "%s", strerror(ENOMEM));
		return STORE_FAILED;
	}
	json_t *copies = copies_of(state);
	bool has_other_copies = !json_equal(copies, store->recent_copies);
	json_decref(store->recent_copies);
	store->recent_copies = copies;

	bool exists = stamp_file(store, stamp);
	bool is_synced = exists && store->synced_text && strcmp(text, store->synced_text) == 0;
	enum store_outcome outcome = STORE_SPARED;
	if (exists && !is_synced)
		write_recent(store, stamp, text);
	if (syncs && !is_synced)
		outcome = write_synced(store, text, error) ? STORE_WRITTEN : STORE_FAILED;
	if (store->recent && (is_synced || outcome == STORE_WRITTEN))
		unlink(store->recent);
	if (syncs || has_other_copies)
		sweep(store);
	free(text);
	return outcome;
}
