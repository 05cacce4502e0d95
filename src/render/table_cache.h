#ifndef RENDER_TABLE_CACHE_H
#define RENDER_TABLE_CACHE_H

#include "draw/palette.h"
#include "render/color_table.h"
#include "render/texture.h"

/* A palette's color_table as 512 x 512 texels in the same order: the entry's colour, then index. */
struct table_texture {
	struct scanstage_palette palette;
	uint8_t darkest; /* the entry nearest to black */
	struct texture texture;
};

/* The tables of the last two palettes, since a transition may draw two stages by turns. */
struct table_cache {
	struct table_texture tables[2];
	int latest;
	struct color_table scratch;
};

struct table_cache *table_cache_create(void);
void table_cache_destroy(struct table_cache *cache);

/* NULL stands for the default palette. May make a texture, but takes nothing from the heap. */
struct table_texture *table_cache_get(struct table_cache *cache, const struct palette *palette);

#endif
