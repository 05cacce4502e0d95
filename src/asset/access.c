#include "asset/access.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/descriptor.h"
#include "base/path.h"
#include "base/table.h"

#define MAX_LINKS 40 /* as in the kernel */

struct grant {
	char *path; /* as clean_path gives it */
	int descriptor;
};

struct file_access {
	unsigned references;
	char *folder;
	ARRAY(struct grant *) grants;
	struct table grants_by_path;
	struct borrower *borrower;
	struct file_access *spares;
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
	borrower_unref(access->borrower);
	file_access_unref(access->spares);
	free(access->folder);
	free(access);
}

char *file_access_full_path(const struct file_access *access, const char *path)
{
	return path[0] == '/' ? xstrdup(path) : xasprintf("%s/%s", access->folder, path);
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

void file_access_grant(struct file_access *access, const char *path, int descriptor)
{
	struct grant *grant = xcalloc(1, sizeof(*grant));
	*grant = (struct grant){ .path = clean_path(access, path), .descriptor = descriptor };
	*array_push(&access->grants) = grant;
	table_put(&access->grants_by_path, grant->path, grant);
}

void file_access_set_borrower(struct file_access *access, struct borrower *borrower)
{
	borrower_unref(access->borrower);
	access->borrower = borrower;
}

struct borrower *file_access_borrower(const struct file_access *access)
{
	return borrower_is_served(access->borrower) ? access->borrower : NULL;
}

static const struct grant *find_spare(const struct file_access *access, const char *path)
{
	char *clean = clean_path(access, path);
	const struct grant *spare =
		access->spares ? table_get(&access->spares->grants_by_path, clean) : NULL;
	free(clean);
	return spare;
}

void file_access_keep_spare(struct file_access *access, const char *path, int descriptor)
{
	int copy = find_spare(access, path) ? -1 : descriptor_copy(descriptor);
	if (copy < 0)
		return;
	if (!access->spares)
		access->spares = file_access_create(access->folder);
	file_access_grant(access->spares, path, copy);
}

int file_access_open_spare(const struct file_access *access, const char *path)
{
	const struct grant *spare = find_spare(access, path);
	return spare ? fcntl(spare->descriptor, F_DUPFD_CLOEXEC, 0) : -1;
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
	if (fstatat(base, path, &file, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW) < 0)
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

static int open_in_folder(int base, const char *path, struct error *error)
{
	/* Merely opening a pipe or a device has effects, so look first. */
	if (!check_regular(base, path, error))
		return -1;
	int descriptor =
		openat(base, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_NOFOLLOW);
	if (descriptor < 0)
		return fail_with_errno(error);
	/* It may have been swapped in between. */
	if (!check_regular(descriptor, "", error)) {
		close(descriptor);
		return -1;
	}
	return descriptor;
}

static int enter(int folder, const char *name)
{
	int next = openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
	    cause = errno;
	close(folder);
	errno = cause;
	return next;
}

/*
 * Returns the folder that `*path` ends in, and leaves in `*path` a name there that is no link.
 *
 * Links are followed by their text. Left to the kernel, one in /proc/self/fd would lead to what
 * another client has handed over. openat2 can forbid that, but systemd's sandbox forbids openat2.
 */
static int walk(int base, char **path)
{
	int folder = openat(base, **path == '/' ? "/" : ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
	for (int links = 0; folder >= 0;) {
		char *rest = *path + strspn(*path, "/"), *name = strsep(&rest, "/"), *next;
		char target[PATH_MAX];
		int length = (int)readlinkat(folder, name, target, sizeof(target));
		if (length > 0 && ++links <= MAX_LINKS) {
			next = xasprintf("%.*s%s%s", length, target, rest ? "/" : "",
			                 rest ? rest : "");
			folder = target[0] == '/' ? enter(folder, "/") : folder;
		} else if (length > 0) {
			close(folder);
			errno = ELOOP;
			return -1;
		} else if (rest) {
			next = xstrdup(rest);
			folder = enter(folder, name);
		} else {
			memmove(*path, name, strlen(name) + 1);
			break;
		}
		free(*path);
		*path = next;
	}
	return folder;
}

static int open_regular(int base, const char *path, struct error *error)
{
	char *name = xstrdup(path);
	int folder = walk(base, &name);
	int descriptor = folder < 0 ? fail_with_errno(error) : open_in_folder(folder, name, error);
	if (folder >= 0)
		close(folder);
	free(name);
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
	/* Not the clean path: after a symbolic link, ".." leads somewhere else. */
	char *full = file_access_full_path(access, path);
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
		return !borrower_is_served(access->borrower) &&
		       !is_in_granted_folder(access, grant);
	bool can_enter = faccessat(grant->descriptor, ".", X_OK, 0) == 0;
	return can_enter && !is_within_own_rights(grant);
}

struct file_access *file_access_renew(const struct file_access *access)
{
	return file_access_renew_at(access, access->folder);
}

struct file_access *file_access_renew_at(const struct file_access *access, const char *folder)
{
	struct file_access *renewed = file_access_create(folder);
	renewed->borrower = borrower_ref(access->borrower);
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
