#include "render/table_cache.h"

#include <string.h>

#include "base/alloc.h"
#include "pixel/palette.h"

#define TEXTURE_SIDE 512
#define STRIP_ROWS 32

struct table_cache *table_cache_create(void)
{
	return xcalloc(1, sizeof(struct table_cache));
}

void table_cache_destroy(struct table_cache *cache)
{
	if (!cache)
		return;
	for (size_t i = 0; i < LENGTH(cache->tables); i++)
		texture_finish(&cache->tables[i].texture);
	free(cache);
}

static void upload(struct table_texture *table, const struct color_table *cells)
{
	struct color texels[256], strip[STRIP_ROWS * TEXTURE_SIDE];
	for (size_t i = 0; i < LENGTH(texels); i++) {
		uint32_t color = table->palette.colors[i];
		texels[i] = (struct color){ (uint8_t)(color >> 16), (uint8_t)(color >> 8),
			                    (uint8_t)color, (uint8_t)i };
	}
	if (!texture_resize(&table->texture, TEXTURE_SIDE, TEXTURE_SIDE))
		return;
	texture_bind(&table->texture, false);
	const uint8_t *cell = (const uint8_t *)cells;
	for (int y = 0; y < TEXTURE_SIDE; y += STRIP_ROWS) {
		for (size_t i = 0; i < LENGTH(strip); i++)
			strip[i] = texels[*cell++];
		glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, TEXTURE_SIDE, STRIP_ROWS, GL_RGBA,
		                GL_UNSIGNED_BYTE, strip);
	}
}

static struct scanstage_palette opaque_colors(const struct palette *palette)
{
	struct scanstage_palette opaque = { 0 };
	if (!palette) {
		color_table_default_palette(&opaque);
		return opaque;
	}
	opaque.count = palette->count;
	for (int i = 0; i < palette->count; i++) {
		struct color color = palette->colors[i];
		opaque.colors[i] = (uint32_t)(color.r << 16 | color.g << 8 | color.b);
	}
	return opaque;
}

/* By its colours, so that stages which spell out the same palette share a table. */
static bool holds(const struct table_texture *table, const struct scanstage_palette *palette)
{
	return memcmp(&table->palette, palette, sizeof(*palette)) == 0;
}

struct table_texture *table_cache_get(struct table_cache *cache, const struct palette *palette)
{
	struct scanstage_palette wanted = opaque_colors(palette);
	if (!holds(&cache->tables[cache->latest], &wanted))
		cache->latest = !cache->latest;
	struct table_texture *table = &cache->tables[cache->latest];
	if (!holds(table, &wanted) || !table->texture.id) {
		table->palette = wanted;
		table->darkest = palette_nearest(&wanted, 0);
		color_table_build(&cache->scratch, &wanted);
		upload(table, &cache->scratch);
	}
	return table;
}
