#include "asset/access/access.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "asset/access/regular_file.h"
#include "base/array.h"
#include "base/byte_escape.h"
#include "base/descriptor.h"
#include "base/path.h"
#include "base/table.h"

struct grant {
	unsigned references;
	char *path; /* as clean_path gives it */
	int descriptor;
	/* What file_access_examine has found. */
	atomic_bool is_folder;
	atomic_bool is_needless; /* it gives nothing that our own rights do not */
};

struct file_access {
	unsigned references;
	char *folder;
	ARRAY(struct grant *) grants;
	struct table grants_by_path;
	struct file_client *client;
	struct file_access *spares; /* for when the file server has gone; main thread only */
	const char *copies_folder;
	json_t *copies;
	atomic_bool needs_examining;
	bool keeps_fetched;
	bool is_standing; /* see file_access_renew_standing */
	json_t *crowded;  /* a set of folders, or NULL; see file_access_expect_many */
	uid_t user;
};

static char *absolute_folder(const char *folder)
{
	char *current = folder[0] == '/' ? NULL : getcwd(NULL, 0);
	char *absolute = current ? xasprintf("%s%s%s", current, *folder ? "/" : "", folder)
	                         : xstrdup(*folder ? folder : "/");
	free(current);
	return absolute;
}

struct file_access *file_access_create(const char *folder)
{
	struct file_access *access = xcalloc(1, sizeof(*access));
	access->references = 1;
	access->folder = absolute_folder(folder);
	return access;
}

struct file_access *file_access_ref(struct file_access *access)
{
	access->references++;
	return access;
}

static void grant_unref(struct grant *grant)
{
	if (--grant->references > 0)
		return;
	close(grant->descriptor);
	free(grant->path);
	free(grant);
}

void file_access_unref(struct file_access *access)
{
	if (!access || --access->references > 0)
		return;
	array_for_each(grant, &access->grants)
		grant_unref(*grant);
	array_finish(&access->grants);
	table_finish(&access->grants_by_path);
	file_client_unref(access->client);
	file_access_unref(access->spares);
	json_decref(access->crowded);
	json_decref(access->copies);
	free(access->folder);
	free(access);
}

char *file_access_full_path(const struct file_access *access, const char *path)
{
	return path[0] == '/' ? xstrdup(path)
	                      : xasprintf("%s/%s", access->folder[1] ? access->folder : "", path);
}

static size_t parent_length(const char *path, size_t length)
{
	const char *slash = memrchr(path, '/', length);
	return slash ? (size_t)(slash - path) : 0;
}

static char *clean_path(const struct file_access *access, const char *path)
{
	char *full = file_access_full_path(access, path), *clean = path_clean(full);
	free(full);
	return clean;
}

const char *file_access_folder(const struct file_access *access)
{
	return access->folder;
}

void file_access_set_user(struct file_access *access, uid_t user)
{
	access->user = user;
}

uid_t file_access_user(const struct file_access *access)
{
	return access->user;
}

void file_access_receive(struct file_access *access, sd_event *loop, const char *path,
                         int descriptor)
{
	int type;
	if (strcmp(path, "*") == 0 &&
	    getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){ sizeof(type) }) == 0) {
		file_client_unref(access->client);
		access->client = file_client_create(loop, descriptor);
	} else {
		file_access_grant(access, path, descriptor);
	}
}

static void share(struct file_access *access, struct grant *grant)
{
	grant->references++;
	*array_push(&access->grants) = grant;
	table_put(&access->grants_by_path, grant->path, grant);
}

void file_access_grant(struct file_access *access, const char *path, int descriptor)
{
	struct grant *grant = xcalloc(1, sizeof(*grant));
	grant->path = clean_path(access, path);
	grant->descriptor = descriptor;
	share(access, grant);
	access->needs_examining = true;
}

void file_access_keep_fetched(struct file_access *access, bool keeps)
{
	access->keeps_fetched = keeps;
}

void file_access_use_copies(struct file_access *access, const char *folder, json_t *copies)
{
	access->copies_folder = folder;
	access->copies = json_incref(copies);
}

const json_t *file_access_copies(const struct file_access *access)
{
	return access->copies;
}

bool file_access_has_clients_rights(const struct file_access *access)
{
	return access->grants.count || json_object_size(access->copies) ||
	       file_access_may_fetch(access);
}

bool file_access_may_fetch(const struct file_access *access)
{
	return file_access_client(access) || access->spares;
}

struct file_client *file_access_client(const struct file_access *access)
{
	return file_client_is_connected(access->client) ? access->client : NULL;
}

/* The grant for `clean` itself, or else for the nearest folder above it. */
static struct grant *find_grant(const struct file_access *access, const char *clean)
{
	char *prefix = xstrdup(clean);
	size_t length = strlen(prefix);
	struct grant *grant;
	while (!(grant = table_get(&access->grants_by_path, prefix)) && length > 0) {
		length = parent_length(prefix, length);
		prefix[length] = '\0';
	}
	free(prefix);
	return grant;
}

static struct file_access *need_spares(struct file_access *access)
{
	if (!access->spares)
		access->spares = file_access_create(access->folder);
	return access->spares;
}

static struct grant *find_spare(const struct file_access *access, const char *path)
{
	char *clean = clean_path(access, path);
	struct grant *spare = access->spares ? find_grant(access->spares, clean) : NULL;
	free(clean);
	return spare;
}

static void drop_spare(struct file_access *access, const char *path)
{
	struct file_access *spares = need_spares(access);
	char *clean = clean_path(access, path);
	struct grant *old = table_get(&spares->grants_by_path, clean);
	table_remove(&spares->grants_by_path, clean);
	free(clean);
	for (size_t i = 0; old && i < spares->grants.count; i++) {
		if (spares->grants.items[i] == old) {
			spares->grants.items[i] = spares->grants.items[--spares->grants.count];
			grant_unref(old);
			return;
		}
	}
}

void file_access_expect_many(struct file_access *access, const char *folder)
{
	if (!access->crowded)
		access->crowded = json_object();
	json_object_set_new_nocheck(access->crowded, folder, json_true());
}

static bool wants_spare(const struct file_fetch *fetch)
{
	char *folder = xasprintf("%.*s", (int)(basename(fetch->path) - fetch->path), fetch->path);
	bool is_one_of_many = json_object_get(fetch->access->crowded, folder);
	free(folder);
	return fetch->is_for_later || fetch->access->keeps_fetched ||
	       (fetch->access->is_standing && !is_one_of_many);
}

static void end_fetch(void *data, int descriptor, const char *cause)
{
	struct file_fetch *fetch = data;
	struct file_access *access = fetch->access, *granted = NULL;
	struct grant *spare = find_spare(access, fetch->path);
	fetch->pending = NULL;
	fetch->may_retry &= descriptor < 0;
	if (descriptor >= 0) {
		granted = file_access_create(access->folder);
		file_access_grant(granted, fetch->path, descriptor);
		if (wants_spare(fetch) && !descriptor_is_reserved(descriptor)) {
			drop_spare(access, fetch->path);
			share(access->spares, granted->grants.items[0]);
		}
	} else if (cause) {
		drop_spare(access, fetch->path);
	} else if (spare) {
		granted = file_access_create(access->folder);
		share(granted, spare);
	}
	if (granted)
		granted->user = access->user;
	fetch->done(fetch, granted, cause);
}

void file_fetch_start(struct file_fetch *fetch)
{
	struct file_access *access = fetch->access;
	struct file_client *client = file_access_client(access);
	fetch->may_retry = client && !fetch->may_retry && !access->is_standing &&
	                   find_spare(access, fetch->path);
	bool is_urgent = access->is_standing || fetch->may_retry;
	char *path = file_access_full_path(access, fetch->path);
	if (client && strlen(path) < PATH_MAX && !(is_urgent && file_client_is_late(client)))
		fetch->pending = file_client_open(client, path, is_urgent, end_fetch, fetch);
	else
		end_fetch(fetch, -1, NULL);
	free(path);
}

static int open_with_own_rights(const struct file_access *access, const char *path,
                                struct error *error)
{
	/* Not the clean path: after a symbolic link, ".." leads somewhere else. */
	char *full = file_access_full_path(access, path);
	int descriptor = regular_file_open(AT_FDCWD, full, error);
	free(full);
	return descriptor;
}

static const char *find_copy(const struct file_access *access, const char *clean)
{
	char *key = access->copies ? bytes_escape(clean) : NULL;
	const char *name = key ? json_string_value(json_object_get(access->copies, key)) : NULL;
	free(key);
	return name;
}

static bool has_changed_since(int descriptor, const char *copy)
{
	struct stat file, old;
	if (fstat(descriptor, &file) < 0 || stat(copy, &old) < 0)
		return true;
	return file.st_ctim.tv_sec != old.st_mtim.tv_sec
	               ? file.st_ctim.tv_sec > old.st_mtim.tv_sec
	               : file.st_ctim.tv_nsec > old.st_mtim.tv_nsec;
}

/* It gives way to a later save that we can read. An earlier one is another file of that name. */
static int open_copy(const struct file_access *access, const char *clean, const char *name,
                     struct error *error)
{
	char *path = xasprintf("%s/%s", access->copies_folder, name);
	int descriptor = path_is_descriptor(clean)
	                         ? -1
	                         : regular_file_open(AT_FDCWD, clean, &(struct error){ 0 });
	if (descriptor >= 0 && !has_changed_since(descriptor, path)) {
		close(descriptor);
		descriptor = -1;
	}
	if (descriptor < 0)
		descriptor = open(path, O_RDONLY | O_CLOEXEC);
	if (descriptor < 0)
		error_format(error, "its copy %s: %s", path, strerror(errno));
	free(path);
	return descriptor;
}

int file_access_open(const struct file_access *access, const char *path, struct error *error)
{
	if (!path[0]) {
		error_format(error, "the file's path is empty");
		return -1;
	}
	if (strlen(path) >= PATH_MAX) {
		error_format(error, "%s: %s", path, strerror(ENAMETOOLONG));
		return -1;
	}

	char *clean = clean_path(access, path);
	const struct grant *grant = find_grant(access, clean);
	const char *copy = find_copy(access, clean);
	int descriptor;
	if (copy)
		descriptor = open_copy(access, clean, copy, error);
	else if (!grant)
		descriptor = open_with_own_rights(access, path, error);
	else if (strcmp(grant->path, clean) == 0)
		descriptor = regular_file_copy(grant->descriptor, error);
	else
		descriptor = regular_file_open(grant->descriptor, clean + strlen(grant->path) + 1,
		                               error);
	free(clean);

	if (descriptor < 0)
		error_add_context(error, "%s", path);
	return descriptor;
}

static int list_copies(const struct file_access *access, const char *folder, struct error *error)
{
	int descriptor = memfd_create("listing", MFD_CLOEXEC);
	size_t length = strlen(folder);
	const char *key;
	json_t *copy;
	json_object_foreach(access->copies, key, copy) {
		char *path = bytes_unescape(key);
		if (descriptor >= 0 && strncmp(path, folder, length) == 0 &&
		    basename(path) == path + length)
			dprintf(descriptor, "%s%c", path + length, '\0');
		free(path);
	}
	if (descriptor < 0)
		error_format(error, "%s", strerror(errno));
	return descriptor;
}

int file_access_open_folder(const struct file_access *access, const char *path, struct error *error)
{
	char *clean = clean_path(access, path), *full = file_access_full_path(access, path);
	const struct grant *grant = find_grant(access, clean);
	const char *rest = grant ? clean + strlen(grant->path) : NULL;
	char *with_slash = xasprintf("%s/", clean);
	int descriptor = -1;
	if (find_copy(access, with_slash))
		descriptor = list_copies(access, with_slash, error);
	else if (find_copy(access, clean))
		error_format(error, "%s", strerror(ENOTDIR));
	else if (rest)
		descriptor =
			folder_open(grant->descriptor, rest + (*rest == '/'), access->user, error);
	else
		descriptor = folder_open(AT_FDCWD, full, access->user, error);
	free(with_slash);
	free(full);
	free(clean);
	if (descriptor < 0)
		error_add_context(error, "%s", path);
	return descriptor;
}

static void examine(struct grant *grant)
{
	struct stat granted, own;
	if (fstat(grant->descriptor, &granted) < 0)
		return;
	bool is_reached = !path_is_descriptor(grant->path) && stat(grant->path, &own) == 0 &&
	                  granted.st_dev == own.st_dev && granted.st_ino == own.st_ino;
	grant->is_folder = S_ISDIR(granted.st_mode);
	grant->is_needless = grant->is_folder
	                             ? is_reached || faccessat(grant->descriptor, ".", X_OK, 0) < 0
	                             : is_reached && access(grant->path, R_OK) == 0;
}

void file_access_examine(struct file_access *access)
{
	array_for_each(grant, &access->grants)
		if (access->needs_examining)
			examine(*grant);
	access->needs_examining = false;
}

bool file_access_is_examined(const struct file_access *access)
{
	return !access->needs_examining;
}

bool file_access_settles_at_once(const struct file_access *access, const char *folder)
{
	char *full = file_access_full_path(access, folder);
	bool climbs = strstr(full, "/..");
	free(full);
	return !climbs;
}

char *file_access_settle(const struct file_access *access, const char *folder)
{
	char *clean = clean_path(access, folder), *full = file_access_full_path(access, folder);
	const struct grant *grant = find_grant(access, clean);
	/* Outside a grant, only the kernel knows where ".." leads after a symbolic link. */
	char *real = !file_access_settles_at_once(access, folder) && (!grant || grant->is_needless)
	                     ? realpath(full, NULL)
	                     : NULL;
	char *settled = real ? real : xstrdup(*clean ? clean : "/");
	free(full);
	free(clean);
	return settled;
}

static bool is_in_granted_folder(const struct file_access *access, const struct grant *grant)
{
	char *parent = xasprintf("%.*s", (int)parent_length(grant->path, strlen(grant->path)),
	                         grant->path);
	const struct grant *above = find_grant(access, parent);
	free(parent);
	return above && above->is_folder;
}

static void pass_on(const struct file_access *access, struct file_access *renewed)
{
	bool is_served = file_access_client(renewed);
	array_for_each(item, &access->grants) {
		struct grant *grant = *item;
		bool has_other_way = !renewed->is_standing && !grant->is_folder &&
		                     (is_served || is_in_granted_folder(access, grant));
		if (!grant->is_needless && !has_other_way)
			share(is_served ? need_spares(renewed) : renewed, grant);
	}
}

static struct file_access *renew(const struct file_access *access, const char *folder,
                                 bool is_standing)
{
	struct file_access *renewed = file_access_create(folder);
	renewed->is_standing = is_standing;
	renewed->user = access->user;
	renewed->client = file_client_ref(access->client);
	file_access_use_copies(renewed, access->copies_folder, access->copies);
	pass_on(access, renewed);
	if (access->spares)
		pass_on(access->spares, renewed);
	return renewed;
}

struct file_access *file_access_renew(const struct file_access *access, const char *folder)
{
	return renew(access, folder, false);
}

struct file_access *file_access_renew_standing(const struct file_access *access)
{
	return renew(access, access->folder, true);
}

struct file_access *file_access_renew_served(const struct file_access *access)
{
	if (!file_access_client(access))
		return NULL;
	struct file_access *renewed = file_access_create(access->folder);
	renewed->user = access->user;
	renewed->client = file_client_ref(access->client);
	return renewed;
}

char *file_access_locate(const struct file_access *access, const char *path)
{
	char *clean = clean_path(access, path), *place = NULL;
	const struct grant *grant = find_grant(access, clean);
	if (!grant)
		place = file_access_full_path(access, path);
	else if (strcmp(grant->path, clean) != 0)
		place = xasprintf("/proc/self/fd/%d%s", grant->descriptor,
		                  clean + strlen(grant->path));
	free(clean);
	return place;
}

char *file_access_locate_spare(const struct file_access *access, const char *path)
{
	return find_spare(access, path) ? file_access_locate(access->spares, path) : NULL;
}
