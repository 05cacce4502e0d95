/*
 * Preloaded by `scanstage run`. A program that opens the leased output's card gets the lease in its
 * place. As with a real card's master, the first to open it has it until it closes the last copy.
 */
#include <alloca.h>
#include <dirent.h>
#include <dlfcn.h>
#include <drm.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/lease_protocol.h"
#include "preload/ask.h"

#define DRM_MAJOR 226

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare things. */

/* Under a name of our own, since the headers redirect some and inline others. */
#define REPLACE(type, name, ...) \
	__attribute__((visibility("default"))) type our_##name(__VA_ARGS__) __asm__(#name); \
	type our_##name(__VA_ARGS__)

/* For one that calls the original. That is looked up early, since a child of vfork must not. */
#define WRAP(type, name, ...) \
	static type (*next_##name)(__VA_ARGS__); \
	__attribute__((constructor)) static void find_##name(void) \
	{ \
		*(void **)&next_##name = dlsym(RTLD_NEXT, #name); \
	} \
	REPLACE(type, name, __VA_ARGS__)

/* Another library's constructor may come before ours. */
#define NEXT(name) (next_##name ? next_##name : (find_##name(), next_##name))

/* NOLINTEND(bugprone-macro-parentheses) */

/* A copy, since a program may clear its environment. Empty if there is none. */
static char key[2 * LEASE_WORD_LENGTH + 1];

__attribute__((constructor)) static void read_key(void)
{
	const char *value = getenv(LEASE_VARIABLE);
	if (value && strlen(value) == sizeof(key) - 1)
		memcpy(key, value, sizeof(key));
}

static bool is_master(int file)
{
	struct drm_mode_get_lease lease = { 0 };
	return ioctl(file, DRM_IOCTL_MODE_GET_LEASE, &lease) == 0 && lease.count_objects > 0;
}

/* SDL opens the card several times over. A hidden copy would keep it from the next program. */
static int copy_held_lease(dev_t card)
{
	DIR *files = opendir("/proc/self/fd");
	if (!files)
		return -1;
	int copy = -1;
	for (const struct dirent *entry; copy < 0 && (entry = readdir(files));) {
		int file = (int)strtol(entry->d_name, NULL, 10);
		struct stat status;
		if (fstat(file, &status) == 0 && S_ISCHR(status.st_mode) &&
		    status.st_rdev == card && is_master(file))
			copy = fcntl(file, F_DUPFD_CLOEXEC, 0);
	}
	closedir(files);
	return copy;
}

/* -1 if the file should be opened as usual. */
static int open_lease(int folder, const char *path, int flags)
{
	if (!*key || !path || flags & (O_PATH | O_DIRECTORY) || !strstr(path, "card"))
		return -1;
	struct stat status;
	if (fstatat(folder, path, &status, 0) < 0 || !S_ISCHR(status.st_mode) ||
	    major(status.st_rdev) != DRM_MAJOR)
		return -1;
	int lease = copy_held_lease(status.st_rdev);
	/* A new one has the flags of the daemon's file. */
	if (lease < 0 && (lease = ask_for_lease(key, status.st_rdev)) >= 0)
		fcntl(lease, F_SETFL, flags);
	if (lease >= 0 && !(flags & O_CLOEXEC))
		fcntl(lease, F_SETFD, 0);
	return lease;
}

#define OPEN(name, folder, ...) \
	int cause = errno, lease = open_lease(folder, path, flags); \
	errno = cause; \
	return lease >= 0 ? lease : NEXT(name)(__VA_ARGS__)

#define OPEN_WITH_MODE(name, folder, ...) \
	va_list rest; \
	va_start(rest, flags); \
	mode_t mode = __OPEN_NEEDS_MODE(flags) ? va_arg(rest, mode_t) : 0; \
	va_end(rest); \
	OPEN(name, folder, __VA_ARGS__, mode)

/* clang-format off */
WRAP(int, __open_2, const char *path, int flags) { OPEN(__open_2, AT_FDCWD, path, flags); }
WRAP(int, __open64_2, const char *path, int flags) { OPEN(__open64_2, AT_FDCWD, path, flags); }
/* clang-format on */

WRAP(int, open, const char *path, int flags, ...)
{
	OPEN_WITH_MODE(open, AT_FDCWD, path, flags);
}

WRAP(int, open64, const char *path, int flags, ...)
{
	OPEN_WITH_MODE(open64, AT_FDCWD, path, flags);
}

WRAP(int, openat, int folder, const char *path, int flags, ...)
{
	OPEN_WITH_MODE(openat, folder, folder, path, flags);
}

WRAP(int, openat64, int folder, const char *path, int flags, ...)
{
	OPEN_WITH_MODE(openat64, folder, folder, path, flags);
}

WRAP(int, __openat_2, int folder, const char *path, int flags)
{
	OPEN(__openat_2, folder, folder, path, flags);
}

WRAP(int, __openat64_2, int folder, const char *path, int flags)
{
	OPEN(__openat64_2, folder, folder, path, flags);
}

#define OPEN_STREAM(name) \
	int cause = errno, lease = open_lease(AT_FDCWD, path, strchr(mode, 'e') ? O_CLOEXEC : 0); \
	errno = cause; \
	return lease >= 0 ? fdopen(lease, mode) : NEXT(name)(path, mode)

/* clang-format off */
WRAP(FILE *, fopen, const char *path, const char *mode) { OPEN_STREAM(fopen); }
WRAP(FILE *, fopen64, const char *path, const char *mode) { OPEN_STREAM(fopen64); }
/* clang-format on */

/*
 * The kernel lets a lessee neither become master nor give that up, though it is one throughout. A
 * front end that keeps the card open gives it up for a game, which can share the lease instead.
 */
static int excuse(int file, unsigned long request, int result)
{
	unsigned code = (unsigned)request;
	if (result >= 0 || (code != DRM_IOCTL_SET_MASTER && code != DRM_IOCTL_DROP_MASTER))
		return result;
	int cause = errno;
	bool has_lease = is_master(file);
	if (has_lease && code == DRM_IOCTL_DROP_MASTER)
		fcntl(file, F_SETFD, 0);
	errno = cause;
	return has_lease && code == DRM_IOCTL_SET_MASTER ? 0 : result;
}

#define IOCTL(name) \
	va_list rest; \
	va_start(rest, request); \
	void *argument = va_arg(rest, void *); \
	va_end(rest); \
	return excuse(file, request, NEXT(name)(file, request, argument))

/* clang-format off */
WRAP(int, ioctl, int file, unsigned long request, ...) { IOCTL(ioctl); }
#if __TIMESIZE == 32
WRAP(int, __ioctl_time64, int file, unsigned long request, ...) { IOCTL(__ioctl_time64); }
#endif
/* clang-format on */

/* Takes the result of a call that has started a program, or failed to. */
static int let_go(int connection, int result)
{
	int cause = errno;
	if (connection >= 0)
		close(connection);
	errno = cause;
	return result;
}

#define START(name, searches, ...) \
	int connection = *key ? ask_before_exec(key, file, searches, environment) : -1; \
	return let_go(connection, NEXT(name)(__VA_ARGS__))

WRAP(int, execve, const char *file, char *const *words, char *const *environment)
{
	START(execve, false, file, words, environment);
}

WRAP(int, execvpe, const char *file, char *const *words, char *const *environment)
{
	START(execvpe, true, file, words, environment);
}

WRAP(int, posix_spawn, pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
     const posix_spawnattr_t *attributes, char *const *words, char *const *environment)
{
	START(posix_spawn, false, child, file, actions, attributes, words, environment);
}

WRAP(int, posix_spawnp, pid_t *child, const char *file, const posix_spawn_file_actions_t *actions,
     const posix_spawnattr_t *attributes, char *const *words, char *const *environment)
{
	START(posix_spawnp, true, child, file, actions, attributes, words, environment);
}

/* The C library's own do not go through the two above. */

REPLACE(int, execv, const char *file, char *const *words)
{
	return our_execve(file, words, environ);
}

REPLACE(int, execvp, const char *file, char *const *words)
{
	return our_execvpe(file, words, environ);
}

#define EXEC_LIST(exec, environment) \
	va_list rest; \
	size_t count = 1; \
	va_start(rest, first); \
	for (const char *word = first; word; word = va_arg(rest, char *)) \
		count++; \
	va_end(rest); \
	char **words = alloca(count * sizeof(*words)); \
	va_start(rest, first); \
	for (size_t i = 0; i < count; i++) \
		words[i] = i ? va_arg(rest, char *) : first; \
	int result = exec(file, words, environment); \
	va_end(rest); \
	return result

REPLACE(int, execl, const char *file, char *first, ...)
{
	EXEC_LIST(our_execve, environ);
}

REPLACE(int, execlp, const char *file, char *first, ...)
{
	EXEC_LIST(our_execvpe, environ);
}

REPLACE(int, execle, const char *file, char *first, ...)
{
	EXEC_LIST(our_execve, va_arg(rest, char **));
}
