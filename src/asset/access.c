#include "asset/access.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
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
};

static char *absolute_folder(const char *folder)
{
	char *current = folder[0] == '/' ? NULL : getcwd(NULL, 0);
	char *absolute = current ? xasprintf("%s/%s", current, folder) : xstrdup(folder);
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
	free(access->folder);
	free(access);
}

static char *full_path(const struct file_access *access, const char *path)
{
	return path[0] == '/' ? xstrdup(path) : xasprintf("%s/%s", access->folder, path);
}

static size_t parent_length(const char *path, size_t length)
{
	const char *slash = memrchr(path, '/', length);
	return slash ? (size_t)(slash - path) : 0;
}

/* The full path as a run of "/name", with no "." or "..". The root is the empty string. */
static char *clean_path(const struct file_access *access, const char *path)
{
	char *full = full_path(access, path), *clean = xcalloc(strlen(full) + 2, 1), *rest;
	size_t length = 0;
	for (char *name = strtok_r(full, "/", &rest); name; name = strtok_r(NULL, "/", &rest)) {
		if (strcmp(name, "..") == 0) {
			length = parent_length(clean, length);
		} else if (strcmp(name, ".") != 0) {
			clean[length++] = '/';
			length = (size_t)(stpcpy(clean + length, name) - clean);
		}
	}
	clean[length] = '\0';
	free(full);
	return clean;
}

void file_access_grant(struct file_access *access, const char *path, int descriptor)
{
	struct grant *grant = xcalloc(1, sizeof(*grant));
	*grant = (struct grant){ .path = clean_path(access, path), .descriptor = descriptor };
	*array_push(&access->grants) = grant;
	table_put(&access->grants_by_path, grant->path, grant);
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

static int fail_with_errno(struct error *error)
{
	error_format(error, "%s", strerror(errno));
	return -1;
}

/* An empty `path` means the descriptor `base` itself. */
static bool check_regular(int base, const char *path, struct error *error)
{
	struct stat file;
	if (fstatat(base, path, &file, AT_EMPTY_PATH) < 0)
		return error_set(error, "%s", strerror(errno));
	if (S_ISREG(file.st_mode))
		return true;
	const char *kind = S_ISDIR(file.st_mode)    ? "folder"
	                   : S_ISFIFO(file.st_mode) ? "pipe"
	                   : S_ISSOCK(file.st_mode) ? "socket"
	                   : S_ISLNK(file.st_mode)  ? "link"
	                                            : "device";
	return error_set(error, "a %s, not a regular file", kind);
}

static int open_regular(int base, const char *path, struct error *error)
{
	/* Merely opening a pipe or a device has effects, so look first. */
	if (!check_regular(base, path, error))
		return -1;
	int descriptor = openat(base, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
	if (descriptor < 0)
		return fail_with_errno(error);
	/* It may have been swapped in between. */
	if (!check_regular(descriptor, "", error)) {
		close(descriptor);
		return -1;
	}
	return descriptor;
}

static int duplicate_regular(int granted, struct error *error)
{
	if (!check_regular(granted, "", error))
		return -1;
	int flags = fcntl(granted, F_GETFL);
	if (flags & O_PATH || (flags & O_ACCMODE) == O_WRONLY) {
		error_format(error, "the descriptor sent for it is not open for reading");
		return -1;
	}
	int descriptor = fcntl(granted, F_DUPFD_CLOEXEC, 0);
	return descriptor < 0 ? fail_with_errno(error) : descriptor;
}

static int open_with_own_rights(const struct file_access *access, const char *path,
                                struct error *error)
{
	/* Not the clean path: after a symbolic link, only the kernel knows where ".." leads. */
	char *full = full_path(access, path);
	int descriptor = open_regular(AT_FDCWD, full, error);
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
		descriptor = duplicate_regular(grant->descriptor, error);
	else
		descriptor =
			open_regular(grant->descriptor, clean + strlen(grant->path) + 1, error);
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
	char *clean = clean_path(access, folder), *full = full_path(access, folder);
	/* Outside a grant, only the kernel knows where ".." leads after a symbolic link. */
	char *real =
		strstr(full, "/..") && !find_grant(access, clean) ? realpath(full, NULL) : NULL;
	char *settled = real ? real : xstrdup(*clean ? clean : "/");
	free(full);
	free(clean);
	return settled;
}

struct file_access *file_access_renew(const struct file_access *access)
{
	return file_access_renew_at(access, access->folder);
}

struct file_access *file_access_renew_at(const struct file_access *access, const char *folder)
{
	struct file_access *renewed = file_access_create(folder);
	array_for_each(item, &access->grants) {
		const struct grant *grant = *item;
		if (!is_folder(grant) && is_in_granted_folder(access, grant))
			continue;
		int descriptor = fcntl(grant->descriptor, F_DUPFD_CLOEXEC, 0);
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
		place = full_path(access, path);
	else if (strcmp(grant->path, clean) != 0)
		place = xasprintf("/proc/self/fd/%d%s", grant->descriptor,
		                  clean + strlen(grant->path));
	free(clean);
	return place;
}
