/*
 * Preloaded into the daemon, this counts heap allocations in the file $ALLOCATION_COUNTS. One is
 * the driver's if the GL driver is anywhere on its stack. All others are ours, in whichever
 * library.
 */
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_FRAMES 64

static struct {
	atomic_uint enabled, ours, drivers;
} * counts;

static bool is_in_driver(const void *address)
{
	static const char *const names[] = { "_dri.so", "/libgallium", "/libEGL", "/libLLVM" };
	Dl_info info;
	if (!dladdr(address, &info))
		return false;
	for (size_t i = 0; i < sizeof(names) / sizeof(*names); i++)
		if (strstr(info.dli_fname, names[i]))
			return true;
	return false;
}

static void count(void)
{
	if (!counts || !counts->enabled)
		return;
	void *frames[MAX_FRAMES];
	int depth = backtrace(frames, MAX_FRAMES);
	for (int i = 0; i < depth; i++) {
		if (is_in_driver(frames[i])) {
			counts->drivers++;
			return;
		}
	}
	if (counts->ours++ == 0)
		backtrace_symbols_fd(frames, depth, STDERR_FILENO);
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-*) */
#ifdef UNDER_ASAN
/* It has its own allocator, which its strdup and the like call directly. */
int __sanitizer_install_malloc_and_free_hooks(void (*on_malloc)(const void *, size_t),
                                              void (*on_free)(const void *));

static void on_malloc(const void *memory, size_t size)
{
	count();
}

static void on_free(const void *memory)
{
}

__attribute__((constructor)) static void install_hooks(void)
{
	__sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}
#else
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t items, size_t size);
void *__libc_realloc(void *old, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

void *malloc(size_t size)
{
	count();
	return __libc_malloc(size);
}

void *calloc(size_t items, size_t size)
{
	count();
	return __libc_calloc(items, size);
}

void *realloc(void *old, size_t size)
{
	count();
	return __libc_realloc(old, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
	count();
	return __libc_memalign(alignment, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size)
{
	*memory = aligned_alloc(alignment, size);
	return *memory ? 0 : ENOMEM;
}
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*,readability-inconsistent-*) */

__attribute__((constructor)) static void map_counts(void)
{
	void *frame;
	backtrace(&frame, 1); /* its first call allocates */
	const char *path = getenv("ALLOCATION_COUNTS");
	int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
	if (file < 0)
		abort();
	counts = mmap(NULL, sizeof(*counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
}
