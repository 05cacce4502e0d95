#include "text/glyph_cache.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"

#define BUDGET ((size_t)4 << 20)
/* Of all glyphs, those that only layouts still hold included. */
#define MAX_LIVE_BYTES ((size_t)64 << 20)

/* Only the cache refers to it, so it can be dropped while layouts still hold its image. */
struct entry {
	struct resource resource;
	struct glyph glyph;
};

static struct cache cache = { .by_age = { &cache.by_age, &cache.by_age } };
static size_t live_bytes;
static void (*destroy_image)(struct resource *resource);

static void destroy_entry(struct resource *resource)
{
	struct entry *entry = (struct entry *)resource;
	resource_unref((struct resource *)entry->glyph.image);
	free(entry);
}

static void destroy_counted(struct resource *resource)
{
	live_bytes -= resource->bytes;
	destroy_image(resource);
}

static struct entry *add_entry(const char *key, struct glyph glyph)
{
	struct entry *entry = xcalloc(1, sizeof(*entry));
	*entry = (struct entry){ { .destroy = destroy_entry }, glyph };
	if (glyph.image) {
		entry->resource.bytes = glyph.image->resource.bytes;
		live_bytes += entry->resource.bytes;
		destroy_image = glyph.image->resource.destroy;
		glyph.image->resource.destroy = destroy_counted;
	}
	cache_add(&cache, key, &entry->resource);
	return entry;
}

/* However short memory is, a few texts can be drawn. */
static bool has_room(struct strike strike)
{
	size_t estimate = 4 * (size_t)strike.size * (size_t)strike.size;
	return live_bytes <= 2 * BUDGET ||
	       (live_bytes < MAX_LIVE_BYTES && memory_allows(MEMORY_DRAWN, estimate, NULL));
}

struct glyph glyph_cache_get(struct font *font, struct strike strike, uint32_t id)
{
	char key[40];
	snprintf(key, sizeof(key), "%" PRIx64 " %x %d %" PRIx32, font->identity,
	         (unsigned)strike.size, strike.antialiased, id);
	struct entry *entry = (struct entry *)cache_get(&cache, key);
	if (!entry && !has_room(strike))
		return (struct glyph){ 0 };
	if (!entry)
		entry = add_entry(key, font->type->draw(font, strike, id));

	struct glyph glyph = entry->glyph;
	resource_ref((struct resource *)glyph.image);
	cache_trim_to(&cache, BUDGET);
	return glyph;
}

void glyph_cache_finish(void)
{
	cache_finish(&cache);
}
