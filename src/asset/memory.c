#include "asset/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define STATM "/proc/self/statm"

bool memory_guard_init(struct memory_guard *guard, struct cache *cache, struct error *error)
{
	*guard = (struct memory_guard){
		.budget = (size_t)sysconf(_SC_PHYS_PAGES) / 2 * (size_t)sysconf(_SC_PAGESIZE),
		.cache = cache,
		.statm = open(STATM, O_RDONLY | O_CLOEXEC),
	};
	return guard->statm >= 0 || error_set(error, STATM ": %s", strerror(errno));
}

void memory_guard_finish(struct memory_guard *guard)
{
	if (guard->statm >= 0)
		close(guard->statm);
}

/* Counts the resident pages that no file backs: those that the kernel cannot drop. */
static bool is_within_budget(const struct memory_guard *guard)
{
	char text[128] = "";
	if (pread(guard->statm, text, sizeof(text) - 1, 0) < 0)
		return true;
	char *rest = text + strcspn(text, " ");
	size_t resident = strtoul(rest, &rest, 10), shared = strtoul(rest, NULL, 10);
	return resident - shared <= guard->budget / (size_t)sysconf(_SC_PAGESIZE);
}

bool memory_guard_allows(struct memory_guard *guard, size_t estimate, struct error *error)
{
	guard->unchecked = MIN(guard->unchecked + estimate, MEMORY_UNKNOWN);
	if (guard->unchecked < MEMORY_UNKNOWN)
		return true;
	if (!is_within_budget(guard)) {
		cache_trim_to(guard->cache, 0);
		malloc_trim(0);
		if (!is_within_budget(guard))
			return error_set(
				error,
				"the daemon may take at most %zu MB of memory; remove what "
				"is not in use, or raise its memory-budget",
				guard->budget >> 20);
	}
	guard->unchecked = 0;
	return true;
}
