#include "draw/level.h"

void level_init(struct level *level, const struct tile_map *map)
{
	level->map = map;
	level->spare_chunks = map->spare_chunks;
	level->layers = xcalloc(map->layers.count + 1, sizeof(*level->layers));
	for (size_t i = 0; i < map->layers.count; i++)
		tile_grid_init_copy(&level->layers[i].grid, &map->layers.items[i].grid);
}

void level_finish(struct level *level)
{
	for (size_t i = 0; i < level->map->layers.count; i++)
		tile_grid_finish(&level->layers[i].grid);
	free(level->layers);
	array_for_each(tileset, &level->tilesets)
		free(tileset->images);
	array_finish(&level->tilesets);
}

const struct level_tileset *level_tileset_of(const struct level *level, uint32_t cell)
{
	for (size_t i = level->tilesets.count; i-- > 0;)
		if (level->tilesets.items[i].first_gid <= (cell & CELL_GID))
			return &level->tilesets.items[i];
	return NULL;
}

static bool cut_from_sheet(const struct level_tileset *tileset, int id, struct tile_look *look)
{
	const struct tileset *set = tileset->set;
	look->image = tileset->images[0];
	int across = set->tile_width + set->spacing, down = set->tile_height + set->spacing;
	int columns = (look->image->width - set->margin + set->spacing) / across;
	int rows = (look->image->height - set->margin + set->spacing) / down;
	if (columns <= 0 || id / columns >= rows)
		return false;
	look->source = rect_from_box((struct box){ set->margin + id % columns * across,
	                                           set->margin + id / columns * down,
	                                           set->tile_width, set->tile_height });
	return true;
}

static bool find_source(const struct level_tileset *tileset, int id, struct tile_look *look)
{
	if (tileset->set->has_sheet)
		return cut_from_sheet(tileset, id, look);
	const struct tile *tile = tileset_find(tileset->set, id);
	if (!tile || tile->picture < 0)
		return false;
	look->image = tileset->images[tile->picture];
	struct rect whole = { 0, 0, look->image->width, look->image->height };
	look->source = rect_is_empty(tile->part) ? whole : rect_intersect(tile->part, whole);
	return !rect_is_empty(look->source);
}

/* A tile stands on the bottom left corner of its cell. */
static struct rect place_in_cell(const struct tile_map *map, const struct tileset *set,
                                 struct rect source, bool diagonal)
{
	struct vec2 room = { source.width, source.height };
	if (set->fits_grid)
		room = (struct vec2){ map->tile_width, map->tile_height };
	struct vec2 scale = { room.x / source.width, room.y / source.height };
	if (set->keeps_shape)
		scale.x = scale.y = MIN(scale.x, scale.y);
	struct vec2 size = { source.width * scale.x, source.height * scale.y };
	if (diagonal) {
		room = (struct vec2){ room.y, room.x };
		size = (struct vec2){ size.y, size.x };
	}
	return (struct rect){ set->offset.x * scale.x + (room.x - size.x) / 2,
		              set->offset.y * scale.y + map->tile_height - (room.y + size.y) / 2,
		              size.x, size.y };
}

bool level_look(const struct level *level, uint32_t cell, int64_t time, struct tile_look *look)
{
	const struct level_tileset *tileset = level_tileset_of(level, cell);
	if (!tileset)
		return false;
	int id = (int)((cell & CELL_GID) - tileset->first_gid);
	const struct tile *tile = tileset_find(tileset->set, id);
	look->until = 0;
	if (tile && tile->frames.count)
		id = tile_frame_at(tile, time, &look->until);
	if (!find_source(tileset, id, look))
		return false;
	look->place =
		place_in_cell(level->map, tileset->set, look->source, cell & CELL_FLIP_DIAGONAL);
	return true;
}

static void reach_around(struct level *level, const struct level_tileset *tileset, int id)
{
	struct tile_look look;
	if (!find_source(tileset, id, &look))
		return;
	struct rect upright = place_in_cell(level->map, tileset->set, look.source, false);
	struct rect turned = place_in_cell(level->map, tileset->set, look.source, true);
	level->reach = rect_union(level->reach, rect_union(upright, turned));
}

void level_measure(struct level *level)
{
	level->reach = (struct rect){ 0, 0, level->map->tile_width, level->map->tile_height };
	array_for_each(tileset, &level->tilesets) {
		reach_around(level, tileset, 0);
		array_for_each(tile, &tileset->set->tiles)
			reach_around(level, tileset, tile->id);
	}
}
