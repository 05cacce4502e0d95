#include "asset/access/regular_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/respell.h"

static char hidden_folder[PATH_MAX];

void regular_file_hide(const char *folder)
{
	snprintf(hidden_folder, sizeof(hidden_folder), "%s", folder);
}

static bool is_hidden(int folder)
{
	struct stat hidden, given;
	return hidden_folder[0] && stat(hidden_folder, &hidden) == 0 &&
	       fstat(folder, &given) == 0 && given.st_dev == hidden.st_dev &&
	       given.st_ino == hidden.st_ino;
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
	if (is_hidden(base)) {
		errno = EACCES;
		return fail_with_errno(error);
	}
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

static int open_exactly(int base, const char *path, struct error *error)
{
	char *name = xstrdup(path);
	int folder = walk(base, &name);
	int descriptor = folder < 0 ? fail_with_errno(error) : open_in_folder(folder, name, error);
	if (folder >= 0)
		close(folder);
	free(name);
	return descriptor;
}

/* Only a file that the client could have had by its right name is told of. */
static void explain_spelling(int base, const char *path, struct error *error)
{
	char *respelt = respell_path(base, path);
	int descriptor = respelt ? open_exactly(base, respelt, &(struct error){ 0 }) : -1;
	if (descriptor >= 0) {
		char *message = respell_explain(error->message, path, respelt);
		error_format(error, "%s", message);
		free(message);
		close(descriptor);
	}
	free(respelt);
}

int regular_file_open(int base, const char *path, struct error *error)
{
	int descriptor = open_exactly(base, path, error);
	if (descriptor < 0)
		explain_spelling(base, path, error);
	return descriptor;
}

int regular_file_copy(int granted, struct error *error)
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

/* `rights` are as for others. Whoever may connect to us counts as one of our group. */
static bool allows(const struct stat *folder, uid_t user, mode_t rights)
{
	int shift = folder->st_uid == user ? 6 : folder->st_gid == getegid() ? 3 : 0;
	return (folder->st_mode >> shift & rights) == rights;
}

/* Climbs to the root, or to where we are stopped: a client has brought us past that. */
static bool may_list(int folder, uid_t user)
{
	struct stat here, below;
	bool ok = fstat(folder, &below) == 0 && allows(&below, user, S_IROTH | S_IXOTH);
	int above = openat(folder, "..", O_PATH | O_DIRECTORY | O_CLOEXEC);
	while (ok && above >= 0 && fstat(above, &here) == 0 &&
	       (here.st_dev != below.st_dev || here.st_ino != below.st_ino)) {
		ok = allows(&here, user, S_IXOTH);
		below = here;
		above = enter(above, "..");
	}
	if (above < 0)
		return ok && errno == EACCES;
	close(above);
	return ok;
}

int folder_open(int base, const char *path, uid_t user, struct error *error)
{
	/* Whoever has opened a folder for reading has shown the right to list it. */
	bool is_proven = !*path && !(fcntl(base, F_GETFL) & O_PATH);
	char *name = xasprintf("%s%s.", path, *path ? "/" : "");
	int folder = walk(base, &name), descriptor = -1;
	if (folder >= 0 && !is_hidden(folder) && (is_proven || user == 0 || may_list(folder, user)))
		descriptor = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	else if (folder >= 0)
		errno = EACCES;
	if (descriptor < 0 && is_proven && errno == EACCES)
		descriptor = fcntl(base, F_DUPFD_CLOEXEC, 0);
	if (descriptor < 0)
		fail_with_errno(error);
	if (folder >= 0)
		close(folder);
	free(name);
	return descriptor;
}

bool file_is_remote(int descriptor)
{
	static const uint32_t kinds[] = { NFS_SUPER_MAGIC,  CIFS_SUPER_MAGIC, SMB2_SUPER_MAGIC,
		                          CEPH_SUPER_MAGIC, V9FS_MAGIC,       FUSE_SUPER_MAGIC };
	struct statfs system;
	if (fstatfs(descriptor, &system) < 0)
		return false;
	for (size_t i = 0; i < LENGTH(kinds); i++)
		if ((uint32_t)system.f_type == kinds[i])
			return true;
	return false;
}
