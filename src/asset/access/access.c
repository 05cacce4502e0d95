#include "asset/access/access.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "asset/access/regular_file.h"
#include "base/array.h"
#include "base/descriptor.h"
#include "base/path.h"
#include "base/table.h"

struct grant {
	char *path; /* as clean_path gives it */
	int descriptor;
};

struct file_access {
	unsigned references;
	char *folder;
	ARRAY(struct grant *) grants;
	struct table grants_by_path;
	struct file_client *client;
	struct file_access *spares;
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

void file_access_unref(struct file_access *access)
{
	if (!access || --access->references > 0)
		return;
	array_for_each(grant, &access->grants) {
		close((*grant)->descriptor);
		free((*grant)->path);
		free(*grant);
	}
	array_finish(&access->grants);
	table_finish(&access->grants_by_path);
	file_client_unref(access->client);
	file_access_unref(access->spares);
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

void file_access_receive(struct file_access *access, sd_event *loop, const char *path,
                         int descriptor)
{
	struct stat file;
	if (strcmp(path, "*") == 0 && fstat(descriptor, &file) == 0 && S_ISSOCK(file.st_mode)) {
		file_client_unref(access->client);
		access->client = file_client_create(loop, descriptor);
	} else {
		file_access_grant(access, path, descriptor);
	}
}

void file_access_grant(struct file_access *access, const char *path, int descriptor)
{
	struct grant *grant = xcalloc(1, sizeof(*grant));
	*grant = (struct grant){ .path = clean_path(access, path), .descriptor = descriptor };
	*array_push(&access->grants) = grant;
	table_put(&access->grants_by_path, grant->path, grant);
}

struct file_client *file_access_client(const struct file_access *access)
{
	return file_client_is_connected(access->client) ? access->client : NULL;
}

/* A spare is a copy of a fetched file's descriptor, for when the file server has gone. */
static int apply_spare(const struct file_fetch *fetch, int descriptor, const char *cause)
{
	struct file_access *access = fetch->access;
	if (!access->spares)
		access->spares = file_access_create(access->folder);
	char *clean = clean_path(access, fetch->path);
	const struct grant *spare = table_get(&access->spares->grants_by_path, clean);
	free(clean);
	if (spare)
		return descriptor < 0 && !cause ? fcntl(spare->descriptor, F_DUPFD_CLOEXEC, 0)
		                                : descriptor;
	int copy = descriptor >= 0 && fetch->is_for_later ? descriptor_copy(descriptor) : -1;
	if (copy >= 0)
		file_access_grant(access->spares, fetch->path, copy);
	return descriptor;
}

static void end_fetch(void *data, int descriptor, const char *cause)
{
	struct file_fetch *fetch = data;
	struct file_access *granted = NULL;
	fetch->pending = NULL;
	descriptor = apply_spare(fetch, descriptor, cause);
	if (descriptor >= 0) {
		granted = file_access_create("/");
		file_access_grant(granted, fetch->path, descriptor);
	}
	fetch->done(fetch, granted, cause);
}

void file_fetch_start(struct file_fetch *fetch)
{
	struct file_client *client = file_access_client(fetch->access);
	char *path = file_access_full_path(fetch->access, fetch->path);
	if (client && strlen(path) < PATH_MAX)
		fetch->pending = file_client_open(client, path, end_fetch, fetch);
	else
		end_fetch(fetch, -1, NULL);
	free(path);
}

/* The grant for `clean` itself, or else for the nearest folder above it. */
static const struct grant *find_grant(const struct file_access *access, const char *clean)
{
	char *prefix = xstrdup(clean);
	size_t length = strlen(prefix);
	const struct grant *grant;
	while (!(grant = table_get(&access->grants_by_path, prefix)) && length > 0) {
		length = parent_length(prefix, length);
		prefix[length] = '\0';
	}
	free(prefix);
	return grant;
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
	int descriptor;
	if (!grant)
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

static bool is_folder(const struct grant *grant)
{
	struct stat file;
	return fstat(grant->descriptor, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool is_in_granted_folder(const struct file_access *access, const struct grant *grant)
{
	char *parent = xasprintf("%.*s", (int)parent_length(grant->path, strlen(grant->path)),
	                         grant->path);
	const struct grant *above = find_grant(access, parent);
	free(parent);
	return above && is_folder(above);
}

char *file_access_settle(const struct file_access *access, const char *folder)
{
	char *clean = clean_path(access, folder), *full = file_access_full_path(access, folder);
	/* Outside a grant, only the kernel knows where ".." leads after a symbolic link. */
	char *real =
		strstr(full, "/..") && !find_grant(access, clean) ? realpath(full, NULL) : NULL;
	char *settled = real ? real : xstrdup(*clean ? clean : "/");
	free(full);
	free(clean);
	return settled;
}

static bool is_within_own_rights(const struct grant *grant)
{
	struct stat granted, own;
	return fstat(grant->descriptor, &granted) == 0 && stat(grant->path, &own) == 0 &&
	       granted.st_dev == own.st_dev && granted.st_ino == own.st_ino;
}

static bool is_needed_later(const struct file_access *access, const struct grant *grant)
{
	if (!is_folder(grant))
		return !file_client_is_connected(access->client) &&
		       !is_in_granted_folder(access, grant);
	bool can_enter = faccessat(grant->descriptor, ".", X_OK, 0) == 0;
	return can_enter && !is_within_own_rights(grant);
}

struct file_access *file_access_renew(const struct file_access *access, const char *folder)
{
	struct file_access *renewed = file_access_create(folder);
	renewed->client = file_client_ref(access->client);
	array_for_each(item, &access->grants) {
		const struct grant *grant = *item;
		if (!is_needed_later(access, grant))
			continue;
		int descriptor = descriptor_copy(grant->descriptor);
		if (descriptor >= 0)
			file_access_grant(renewed, *grant->path ? grant->path : "/", descriptor);
	}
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
