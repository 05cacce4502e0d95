#ifndef BASE_CACHE_H
#define BASE_CACHE_H

#include "base/list.h"
#include "base/resource.h"
#include "base/table.h"

/* Keeps a reference to resources by key. For the main thread only. */
struct cache {
	struct table by_key;
	struct list by_age; /* least recently asked for first */
	size_t bytes, budget;
	size_t evicted; /* bytes, since free memory last went back to the kernel */
};

void cache_init(struct cache *cache, size_t budget);
void cache_finish(struct cache *cache);

/* Returns a borrowed reference, or NULL. */
struct resource *cache_get(struct cache *cache, const char *key);
/* Copies `key`, which must be new, and makes a reference of its own. */
void cache_add(struct cache *cache, const char *key, struct resource *content);
/* After any of the resources has changed in size. */
void cache_recount(struct cache *cache);
/* Drops what nothing else refers to, oldest first, until the rest is within the budget. */
void cache_trim(struct cache *cache);
/* The same for another budget, and without asking glibc to give memory back, which takes time. */
void cache_trim_to(struct cache *cache, size_t bytes);

#endif
