#include "base/cache.h"

#include <malloc.h>

#include "base/alloc.h"

/* Roughly what the bookkeeping costs, so that tiny resources cannot pile up without end. */
#define ENTRY_OVERHEAD 512
#define EVICTED_BEFORE_RELEASE (4 << 20)

struct entry {
	struct list link;
	char *key;
	struct resource *content;
	size_t bytes;
};

void cache_init(struct cache *cache, size_t budget)
{
	*cache = (struct cache){ .budget = budget };
	list_init(&cache->by_age);
}

static void evict(struct cache *cache, struct entry *entry)
{
	cache->bytes -= entry->bytes;
	cache->evicted += entry->bytes;
	table_remove(&cache->by_key, entry->key);
	list_remove(&entry->link);
	resource_unref(entry->content);
	free(entry->key);
	free(entry);
}

void cache_finish(struct cache *cache)
{
	list_for_each_safe(struct entry, entry, &cache->by_age, link)
		evict(cache, entry);
	table_finish(&cache->by_key);
}

struct resource *cache_get(struct cache *cache, const char *key)
{
	struct entry *entry = table_get(&cache->by_key, key);
	if (!entry)
		return NULL;
	list_remove(&entry->link);
	list_append(&cache->by_age, &entry->link);
	return entry->content;
}

void cache_add(struct cache *cache, const char *key, struct resource *content)
{
	struct entry *entry = xcalloc(1, sizeof(*entry));
	entry->key = xstrdup(key);
	entry->content = resource_ref(content);
	entry->bytes = content->bytes + ENTRY_OVERHEAD;
	cache->bytes += entry->bytes;
	table_put(&cache->by_key, entry->key, entry);
	list_append(&cache->by_age, &entry->link);
}

void cache_recount(struct cache *cache)
{
	cache->bytes = 0;
	list_for_each(struct entry, entry, &cache->by_age, link) {
		entry->bytes = entry->content->bytes + ENTRY_OVERHEAD;
		cache->bytes += entry->bytes;
	}
}

void cache_trim(struct cache *cache)
{
	cache_trim_to(cache, cache->budget);
	/* Each worker has a heap of its own, and by itself glibc keeps the gaps in all of them. */
	if (cache->evicted >= EVICTED_BEFORE_RELEASE) {
		malloc_trim(0);
		cache->evicted = 0;
	}
}

void cache_trim_to(struct cache *cache, size_t bytes)
{
	list_for_each_safe(struct entry, entry, &cache->by_age, link) {
		if (cache->bytes <= bytes)
			break;
		if (entry->content->references == 1)
			evict(cache, entry);
	}
}
