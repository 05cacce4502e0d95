#include "text/glyph_cache.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/list.h"
#include "base/table.h"

#define BUDGET ((size_t)4 << 20)
/* Of all glyphs, those that only layouts still hold included. */
#define MAX_LIVE_BYTES ((size_t)64 << 20)

struct entry {
	struct list link;
	struct glyph glyph;
	char key[40];
};

static struct {
	struct table by_key;
	struct list by_age; /* oldest first */
	size_t bytes, live_bytes;
	void (*destroy_image)(struct resource *resource);
} cache = { .by_age = { &cache.by_age, &cache.by_age } };

static size_t cost_of(const struct entry *entry)
{
	const struct image *image = entry->glyph.image;
	return sizeof(*entry) + (image ? sizeof(*image) + image->resource.bytes : 0);
}

static void trim(size_t budget)
{
	list_for_each_safe(struct entry, entry, &cache.by_age, link) {
		if (cache.bytes <= budget)
			break;
		cache.bytes -= cost_of(entry);
		table_remove(&cache.by_key, entry->key);
		list_remove(&entry->link);
		resource_unref((struct resource *)entry->glyph.image);
		free(entry);
	}
}

static void destroy_counted(struct resource *resource)
{
	cache.live_bytes -= resource->bytes;
	cache.destroy_image(resource);
}

static void count_while_it_lives(struct resource *image)
{
	cache.live_bytes += image->bytes;
	cache.destroy_image = image->destroy;
	image->destroy = destroy_counted;
}

struct glyph glyph_cache_get(struct font *font, struct strike strike, uint32_t id)
{
	struct entry wanted = { 0 };
	snprintf(wanted.key, sizeof(wanted.key), "%" PRIx64 " %x %d %" PRIx32, font->identity,
	         (unsigned)strike.size, strike.antialiased, id);
	struct entry *entry = table_get(&cache.by_key, wanted.key);
	if (entry) {
		list_remove(&entry->link);
	} else if (cache.live_bytes >= MAX_LIVE_BYTES) {
		return (struct glyph){ 0 };
	} else {
		entry = xcalloc(1, sizeof(*entry));
		*entry = wanted;
		entry->glyph = font->type->draw(font, strike, id);
		if (entry->glyph.image)
			count_while_it_lives(&entry->glyph.image->resource);
		table_put(&cache.by_key, entry->key, entry);
		cache.bytes += cost_of(entry);
	}
	list_append(&cache.by_age, &entry->link);
	struct glyph glyph = entry->glyph;
	resource_ref((struct resource *)glyph.image);
	trim(BUDGET);
	return glyph;
}

void glyph_cache_finish(void)
{
	trim(0);
	table_finish(&cache.by_key);
}
