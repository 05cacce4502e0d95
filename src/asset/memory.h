#ifndef ASSET_MEMORY_H
#define ASSET_MEMORY_H

#include "base/cache.h"
#include "base/error.h"

/* As an estimate: it could be any amount. */
#define MEMORY_UNKNOWN ((size_t)256 << 10)

/*
 * Keeps the daemon within a budget, by what the kernel says that it takes. So nothing need be
 * counted where it is allocated, and nothing can be forgotten. For the main thread only.
 */
struct memory_guard {
	size_t budget;
	struct cache *cache; /* gives way first */
	int statm;           /* held open, since descriptors may run out */
	size_t unchecked;    /* estimated growth since it was last seen to be within the budget */
};

/* The budget starts as half of the machine's memory. */
bool memory_guard_init(struct memory_guard *guard, struct cache *cache, struct error *error);
void memory_guard_finish(struct memory_guard *guard);

/* Whether something of about `estimate` bytes may be kept. That only decides how often it looks. */
bool memory_guard_allows(struct memory_guard *guard, size_t estimate, struct error *error);

#endif
