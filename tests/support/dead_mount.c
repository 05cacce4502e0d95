/*
 * Preloaded into the daemon, this stands in for a network mount at $MOUNT. Calls on it block while
 * the file $MOUNT_DEAD exists. On the main thread they are logged as bugs, dead or not.
 */
#include <dlfcn.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WORKING_FOLDER (-100)

static bool reach(const char *call, int base, const char *path)
{
	char link[32], folder[PATH_MAX] = "";
	snprintf(link, sizeof(link), "/proc/self/fd/%d", base);
	syscall(SYS_readlinkat, WORKING_FOLDER, link, folder, sizeof(folder) - 1);
	const char *mount = getenv("MOUNT"), *dead = getenv("MOUNT_DEAD");
	if (!mount || !dead || !(strstr(path, mount) || strstr(folder, mount)))
		return false;
	if (gettid() == getpid())
		fprintf(stderr, "mount: bug: %s of %s%s on the main thread\n", call, folder, path);
	else
		while (syscall(SYS_faccessat, WORKING_FOLDER, dead, F_OK) == 0)
			usleep(10000);
	return true;
}

int fstatfs64(int fildes, struct statfs64 *buf)
{
	int result = ((int (*)(int, struct statfs64 *))dlsym(RTLD_NEXT, "fstatfs64"))(fildes, buf);
	if (reach("fstatfs", fildes, ""))
		buf->f_type = NFS_SUPER_MAGIC;
	return result;
}

/* All of them take at most four words, and give one. */
typedef long call_func(const void *, const void *, const void *, const void *);

#define WRAP(name, base, path) \
	call_func wrapped_##name __asm__(#name); \
	long wrapped_##name(const void *a, const void *b, const void *c, const void *d) \
	{ \
		reach(#name, (int)(long)(base), path); \
		return ((call_func *)dlsym(RTLD_NEXT, #name))(a, b, c, d); \
	}

WRAP(stat64, -1, a)
WRAP(lstat64, -1, a)
WRAP(fstat64, a, "")
WRAP(fstatat64, a, b)
WRAP(access, -1, a)
WRAP(faccessat, a, b)
WRAP(realpath, -1, a)
WRAP(__realpath_chk, -1, a)
WRAP(readlink, -1, a)
WRAP(open64, -1, a)
WRAP(openat64, a, b)
WRAP(inotify_add_watch, -1, b)
