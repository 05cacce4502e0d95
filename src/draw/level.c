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
	for (size_t i = 0; i < level->map->layers.count; i++) {
		tile_grid_finish(&level->layers[i].grid);
		array_finish(&level->layers[i].objects);
	}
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
	if (!look->image)
		return false;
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
	look->set = tileset->set;
	if (tileset->set->has_sheet)
		return cut_from_sheet(tileset, id, look);
	const struct tile *tile = tileset_find(tileset->set, id);
	if (!tile || tile->picture < 0 || !tileset->images[tile->picture])
		return false;
	look->image = tileset->images[tile->picture];
	struct rect whole = { 0, 0, look->image->width, look->image->height };
	look->source = rect_is_empty(tile->part) ? whole : rect_intersect(tile->part, whole);
	return !rect_is_empty(look->source);
}

bool level_look(const struct level *level, uint32_t cell, int64_t time, struct tile_look *look)
{
	const struct level_tileset *tileset = level_tileset_of(level, cell);
	if (!tileset || !tileset->set)
		return false;
	int id = (int)((cell & CELL_GID) - tileset->first_gid);
	const struct tile *tile = tileset_find(tileset->set, id);
	look->until = 0;
	if (tile && tile->frames.count)
		id = tile_frame_at(tile, time, &look->until);
	return find_source(tileset, id, look);
}

static void flip(struct vec3 *axis, uint32_t cell)
{
	axis->x = cell & CELL_FLIP_X ? -axis->x : axis->x;
	axis->y = cell & CELL_FLIP_Y ? -axis->y : axis->y;
}

/* A tile that is laid on its side stays on the bottom left corner of `room`. */
static struct affine fit_into(const struct tile_layout *layout, const struct tile_look *look,
                              uint32_t cell, struct rect room)
{
	struct vec2 scale = { room.width / look->source.width, room.height / look->source.height };
	if (look->set->keeps_shape)
		scale.x = scale.y = MIN(scale.x, scale.y);
	struct vec2 size = { look->source.width * scale.x, look->source.height * scale.y };
	struct affine place = { .x.x = size.x, .y.y = size.y, .z.z = 1 };
	bool is_hexagon = layout->orientation == MAP_HEXAGONAL;
	if (cell & CELL_FLIP_DIAGONAL && !is_hexagon) {
		place = (struct affine){ .x.y = size.x, .y.x = size.y, .z.z = 1 };
		room = (struct rect){ room.x, room.y + room.height - room.width, room.height,
			              room.width };
	}
	flip(&place.x, cell);
	flip(&place.y, cell);
	if (cell & (CELL_FLIP_DIAGONAL | CELL_ROTATE_120) && is_hexagon) {
		struct affine turn = AFFINE_IDENTITY;
		axes_turn(&turn.x, &turn.y,
		          (cell & CELL_FLIP_DIAGONAL ? 60 : 0) +
		                  (cell & CELL_ROTATE_120 ? 120 : 0));
		place = affine_compose(&turn, &place);
	}
	struct vec2 center = rect_center(room), offset = look->set->offset;
	place.origin.x = center.x + offset.x * scale.x - (place.x.x + place.y.x) / 2;
	place.origin.y = center.y + offset.y * scale.y - (place.x.y + place.y.y) / 2;
	return place;
}

/* A tile stands on the bottom left corner of its cell. */
struct affine level_place_tile(const struct level *level, const struct tile_look *look,
                               uint32_t cell)
{
	const struct tile_layout *layout = &level->map->layout;
	struct vec2 size = { look->source.width, look->source.height };
	if (look->set->fits_grid)
		size = (struct vec2){ layout->tile_width, layout->tile_height };
	return fit_into(layout, look, cell,
	                (struct rect){ 0, layout->first.height - size.y, size.x, size.y });
}

void level_add_object(struct level *level, size_t layer, const struct tile_object *object)
{
	const struct tile_layout *layout = &level->map->layout;
	struct tile_look look;
	if (!level_look(level, object->cell, 0, &look))
		return;
	struct vec2 anchor = look.set->object_anchor;
	if (isnan(anchor.x))
		anchor = (struct vec2){ layout->orientation == MAP_ISOMETRIC ? 0.5 : 0, 1 };
	double width = object->size.x != 0 ? object->size.x : look.source.width;
	double height = object->size.y != 0 ? object->size.y : look.source.height;
	struct affine place =
		fit_into(layout, &look, object->cell,
	                 (struct rect){ -anchor.x * width, -anchor.y * height, width, height });

	struct vec2 position = tile_layout_project(layout, object->position);
	struct affine pose = AFFINE_IDENTITY;
	pose.origin = (struct vec3){ position.x, position.y, 0 };
	axes_turn(&pose.x, &pose.y, object->rotation);
	place = affine_compose(&pose, &place);

	struct level_layer *to = &level->layers[layer];
	struct rect bounds = affine_bounds(&place, UNIT_SQUARE);
	to->object_bounds = to->objects.count ? rect_union(to->object_bounds, bounds) : bounds;
	*array_push(&to->objects) = (struct level_object){ object->cell, object->opacity, place };
}

static void reach_around(struct level *level, const struct level_tileset *tileset, int id)
{
	static const uint32_t turns[] = { 0, CELL_FLIP_DIAGONAL, CELL_ROTATE_120 };
	struct tile_look look;
	if (!find_source(tileset, id, &look))
		return;
	for (size_t i = 0; i < LENGTH(turns); i++) {
		struct affine place = level_place_tile(level, &look, turns[i]);
		level->reach = rect_union(level->reach, affine_bounds(&place, UNIT_SQUARE));
	}
}

void level_measure(struct level *level)
{
	const struct tile_layout *layout = &level->map->layout;
	level->reach = (struct rect){ 0, 0, layout->tile_width, layout->tile_height };
	array_for_each(tileset, &level->tilesets) {
		if (!tileset->set)
			continue;
		reach_around(level, tileset, 0);
		array_for_each(tile, &tileset->set->tiles)
			reach_around(level, tileset, tile->id);
	}
}
