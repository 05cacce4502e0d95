/* The methods that read a tilemap's objects and tiles, and change its tiles. */
#include <stdio.h>
#include <string.h>

#include "base/loop.h"
#include "builder/maps.h"
#include "builder/quota.h"
#include "scene/nodes/tilemap.h"
#include "server/method.h"

#define MAX_CELLS_IN_BOX (1 << 22)
#define MAX_ROWS_IN_BOX (1 << 16) /* since each costs as much as dozens of cells */

struct map_params {
	char *path, *layer, *name, *class;
	int x, y, width, height, gid;
	bool flip_x, flip_y, flip_diagonal, rotate_120, flips, details;
};

static const struct property path_param[] = {
	{ FIELD(struct map_params, path), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "The tilemap" },
	{ 0 },
};

static struct tilemap *find_tilemap(struct call *call, const char *path)
{
	struct object *object = call_find(call, path);
	if (object && object->type != &tilemap_type.base)
		error_format(call->error, "%s: a %s is not a tilemap", path, object->type->name);
	else if (object && !((struct tilemap *)object)->map.path)
		error_format(call->error, "%s: the tilemap has no \"map\"", path);
	else
		return (struct tilemap *)object;
	return NULL;
}

static struct loaded_map *map_of(const struct tilemap *tilemap)
{
	return (struct loaded_map *)tilemap->map.content;
}

/* Lays `top` over `json`, and its custom properties over those. */
static void merge(json_t *json, json_t *top)
{
	json_t *properties = json_copy(json_object_get(json, "properties"));
	json_object_update(properties, json_object_get(top, "properties"));
	json_object_update(json, top);
	json_object_set_new(json, "properties", properties);
}

/* Only an orthogonal map's is plain to work out. */
static void add_position(json_t *json, const struct tile_layout *layout, struct vec2 position)
{
	if (layout->orientation != MAP_ORTHOGONAL)
		json_object_set_new(json, "position", json_pack("[ff]", position.x, position.y));
}

static json_t *describe_cell(const struct loaded_map *map, uint32_t cell)
{
	json_t *json = json_pack("{si sb sb sb sn sn ss s{}}", "gid", (int)(cell & CELL_GID),
	                         "flip_x", !!(cell & CELL_FLIP_X), "flip_y", !!(cell & CELL_FLIP_Y),
	                         "flip_diagonal", !!(cell & CELL_FLIP_DIAGONAL), "tileset", "tile",
	                         "class", "", "properties");
	if (map->level.map->layout.orientation == MAP_HEXAGONAL)
		json_object_set_new(json, "rotate_120", json_boolean(cell & CELL_ROTATE_120));
	const struct level_tileset *tileset = level_tileset_of(&map->level, cell);
	if (!tileset || !tileset->set)
		return json;
	const struct tileset_file *file = map->tilesets.items[tileset - map->level.tilesets.items];
	uint32_t id = (cell & CELL_GID) - tileset->first_gid;
	json_object_set_new(json, "tileset", json_string(file->name));
	json_object_set_new(json, "tile", json_integer(id));
	char key[16];
	snprintf(key, sizeof(key), "%u", id);
	merge(json, json_object_get(file->tiles, key));
	return json;
}

/* An object inherits from its template, and that from its tile. */
static json_t *describe_object(const struct loaded_map *map, json_t *own, const char *layer)
{
	const char *path = json_string_value(json_object_get(own, "template"));
	json_t *template = path ? json_object_get(map->templates, path) : NULL;
	uint32_t cell = (uint32_t)json_integer_value(map_object_value(map, own, "gid"));
	json_t *json =
		json_pack("{si ss ss ss ss si si si si si sb s{}}", "id", 0, "name", "", "class",
	                  "", "layer", layer, "shape", cell ? "tile" : "rectangle", "x", 0, "y", 0,
	                  "width", 0, "height", 0, "rotation", 0, "visible", true, "properties");
	json_t *tile = cell ? describe_cell(map, cell) : NULL;
	merge(json, tile);
	merge(json, template);
	merge(json, own);
	if (tile)
		json_object_set(json, "gid", json_object_get(tile, "gid"));
	json_decref(tile);
	const struct tile_layout *layout = &map->level.map->layout;
	struct vec2 point = { json_number_value(json_object_get(json, "x")),
		              json_number_value(json_object_get(json, "y")) };
	add_position(json, layout, tile_layout_project(layout, point));
	return json;
}

static bool matches(const json_t *object, const char *key, const char *wanted)
{
	return !wanted || strcmp(json_string_value(json_object_get(object, key)), wanted) == 0;
}

static bool is_within(const struct tile_map *map, int layer, const char *name)
{
	for (; name && layer >= 0; layer = map->layers.items[layer].group)
		if (map_layer_is_called(&map->layers.items[layer], name))
			return true;
	return !name;
}

static bool run_objects(struct call *call, const void *data, json_t *json)
{
	const struct map_params *params = data;
	const struct tilemap *tilemap = find_tilemap(call, params->path);
	if (!tilemap)
		return false;
	const struct loaded_map *loaded = map_of(tilemap);
	const struct tile_map *map = loaded->level.map;
	if (params->layer && tile_map_find_layer(map, params->layer, call->error) < 0)
		return error_prefix(call->error, "%s", params->path);

	json_t *found = json_array();
	for (size_t i = 0; i < map->layers.count; i++) {
		if (!is_within(map, (int)i, params->layer))
			continue;
		const json_t *objects = json_array_get(loaded->file->objects, i);
		for (size_t j = 0; j < json_array_size(objects); j++) {
			json_t *object = describe_object(loaded, json_array_get(objects, j),
			                                 map->layers.items[i].path);
			if (matches(object, "name", params->name) &&
			    matches(object, "class", params->class))
				json_array_append(found, object);
			json_decref(object);
			loop_yield();
		}
	}
	call->result = json_pack("{so}", "objects", found);
	return true;
}

static const struct property objects_params[] = {
	{ FIELD(struct map_params, layer), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "Only those in this layer or group" },
	{ FIELD(struct map_params, name), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "Only those with this name" },
	{ FIELD(struct map_params, class), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "Only those of this class" },
	{ 0 },
};

const struct method objects_method = {
	.name = "objects",
	.help = "Read the objects of a tilemap",
	.result = "The `objects`",
	.params = { path_param, objects_params },
	.params_size = sizeof(struct map_params),
	.positional = { "path", "layer" },
	.run = run_objects,
};

static const struct property layer_param[] = {
	{ FIELD(struct map_params, layer), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "A tile layer: NAME or GROUP/NAME" },
	{ 0 },
};

static const struct property cell_params[] = {
	{ FIELD(struct map_params, x), INTEGER(-MAX_COORDINATE, MAX_COORDINATE),
	  .flags = PROPERTY_REQUIRED, .help = "The column" },
	{ FIELD(struct map_params, y), INTEGER(-MAX_COORDINATE, MAX_COORDINATE),
	  .flags = PROPERTY_REQUIRED, .help = "The row" },
	{ 0 },
};

/* Its index, or -1. */
static int find_tile_layer(const struct tile_map *map, const struct map_params *params,
                           struct error *error)
{
	int index = tile_map_find_layer(map, params->layer, error);
	if (index >= 0 && map->layers.items[index].kind == LAYER_TILES)
		return index;
	if (index >= 0)
		error_format(error, "\"%s\" is not a tile layer", params->layer);
	error_add_context(error, "%s", params->path);
	return -1;
}

static struct tile_grid *find_grid(struct level *level, const struct map_params *params,
                                   struct error *error)
{
	const struct tile_map *map = level->map;
	int index = find_tile_layer(map, params, error);
	if (index < 0)
		return NULL;
	if (map->infinite || (params->x >= 0 && params->x < map->layout.columns && params->y >= 0 &&
	                      params->y < map->layout.rows))
		return &level->layers[index].grid;
	error_format(error, "%s: cell %d,%d is outside the map, which has %dx%d", params->path,
	             params->x, params->y, map->layout.columns, map->layout.rows);
	return NULL;
}

static bool run_tile(struct call *call, const void *data, json_t *json)
{
	const struct map_params *params = data;
	const struct tilemap *tilemap = find_tilemap(call, params->path);
	const struct tile_grid *grid =
		tilemap ? find_grid(&map_of(tilemap)->level, params, call->error) : NULL;
	if (!grid)
		return false;
	const struct tile_layout *layout = &map_of(tilemap)->level.map->layout;
	struct tile_slot slot = tile_layout_slot(layout, params->x, params->y);
	call->result = describe_cell(map_of(tilemap), tile_grid_get(grid, slot.x, slot.y));
	add_position(call->result, layout, tile_layout_corner(layout, slot.x, slot.y));
	return true;
}

const struct method tile_method = {
	.name = "tile",
	.help = "Read one cell of a tilemap",
	.result = "The `gid` and its flips, and the tile's `tileset`, `tile`, `class` and "
		  "`properties`",
	.params = { path_param, layer_param, cell_params },
	.params_size = sizeof(struct map_params),
	.positional = { "path", "layer" },
	.run = run_tile,
};

struct extent_walk {
	struct tile_walk walk;
	const struct tile_layout *layout;
	struct rect cells;
};

static bool extend_to(struct tile_walk *walk, int x, int y, uint32_t value)
{
	struct extent_walk *extent = CONTAINER_OF(walk, struct extent_walk, walk);
	const struct tile_layout *layout = extent->layout;
	struct rect cell = { x, y, 1, 1 };
	if (layout->orientation == MAP_ISOMETRIC)
		cell = (struct rect){ (x + y) / 2.0, (y - x) / 2.0, 1, 1 };
	else if (layout->orientation != MAP_ORTHOGONAL && layout->shifts_columns)
		cell.y = floor(y / 2.0);
	else if (layout->orientation != MAP_ORTHOGONAL)
		cell.x = floor(x / 2.0);
	extent->cells = rect_is_empty(extent->cells) ? cell : rect_union(extent->cells, cell);
	if (x % CHUNK_SIZE < 2)
		loop_yield();
	return true;
}

/* The whole of an infinite map's layer is the box around its tiles. */
static struct box whole_layer(const struct tile_map *map, const struct tile_grid *grid)
{
	if (!map->infinite)
		return (struct box){ 0, 0, map->layout.columns, map->layout.rows };
	struct extent_walk extent = {
		.walk = { .area = box_from_rect(grid->bounds), .visit = extend_to },
		.layout = &map->layout,
	};
	tile_grid_walk(grid, &extent.walk);
	return box_from_rect(extent.cells);
}

static struct box choose_box(const struct tile_map *map, const struct tile_grid *grid,
                             const struct map_params *params, const json_t *json)
{
	bool has_x = json_object_get(json, "x"), has_y = json_object_get(json, "y");
	struct box box = { params->x, params->y, params->width, params->height };
	bool has_width = json_object_get(json, "width"),
	     has_height = json_object_get(json, "height");
	if (has_x && has_y && has_width && has_height)
		return box;
	struct box whole = whole_layer(map, grid);
	box.x = has_x ? box.x : whole.x;
	box.y = has_y ? box.y : whole.y;
	box.width = has_width ? box.width : MAX(whole.x + whole.width - box.x, 0);
	box.height = has_height ? box.height : MAX(whole.y + whole.height - box.y, 0);
	return box;
}

static json_t *list_rows(const struct tile_layout *layout, const struct tile_grid *grid,
                         struct box box, uint32_t mask)
{
	/* Equal cells share one value, which takes a fifth of the memory. */
	json_t *rows = json_array(), *known[251] = { 0 };
	for (int y = 0; y < box.height; y++) {
		json_t *row = json_array();
		json_array_append_new(rows, row);
		loop_yield();
		for (int x = 0; x < box.width; x++) {
			struct tile_slot slot = tile_layout_slot(layout, box.x + x, box.y + y);
			uint32_t cell = tile_grid_get(grid, slot.x, slot.y) & mask;
			json_t **value = &known[cell % LENGTH(known)];
			*value = *value && json_integer_value(*value) == cell ? json_incref(*value)
			                                                      : json_integer(cell);
			json_array_append_new(row, *value);
			if (x % 1024 == 1023)
				loop_yield();
		}
	}
	return rows;
}

/* What the tile sets say of their tiles, by gid. */
static json_t *list_kinds(const struct loaded_map *map)
{
	json_t *kinds = json_object(), *kind;
	for (size_t i = 0; i < map->level.tilesets.count; i++) {
		const struct level_tileset *tileset = &map->level.tilesets.items[i];
		const char *id;
		json_object_foreach(tileset->set ? map->tilesets.items[i]->tiles : NULL, id, kind) {
			char key[16];
			uint32_t gid = tileset->first_gid + (uint32_t)strtoul(id, NULL, 10);
			snprintf(key, sizeof(key), "%u", gid);
			if (level_tileset_of(&map->level, gid) == tileset)
				json_object_set(kinds, key, kind);
			loop_yield();
		}
	}
	return kinds;
}

/* Of cell 0,0 in the world. NULL unless the cells are upright rectangles there. */
static json_t *describe_first_cell(const struct tilemap *tilemap, const struct map_layer *layer)
{
	const struct tile_layout *layout = &map_of(tilemap)->level.map->layout;
	struct affine place = node_world_transform(&tilemap->node);
	node_place_picture(&tilemap->node, layout->size.x, layout->size.y, &place);
	if (layout->orientation != MAP_ORTHOGONAL || fabs(place.x.y) + fabs(place.y.x) > 1e-9)
		return NULL;
	struct vec3 corner = affine_flat_point(&place, layer->offset.x, layer->offset.y);
	return json_pack("[ffff]", corner.x, corner.y, place.x.x * layout->step.x,
	                 place.y.y * layout->step.y);
}

static json_t *describe_layer(const struct tilemap *tilemap, int index)
{
	const struct tile_map *map = map_of(tilemap)->level.map;
	const struct map_layer *layer = &map->layers.items[index];
	json_t *names = json_pack("[s]", layer->path);
	struct error error;
	if (layer->group >= 0 && tile_map_find_layer(map, layer->name, &error) == index)
		json_array_append_new(names, json_string(layer->name));
	return json_pack("{so so so*}", "names", names, "kinds", list_kinds(map_of(tilemap)),
	                 "cell", describe_first_cell(tilemap, layer));
}

static bool run_tiles(struct call *call, const void *data, json_t *json)
{
	const struct map_params *params = data;
	const struct tilemap *tilemap = find_tilemap(call, params->path);
	const struct level *level = tilemap ? &map_of(tilemap)->level : NULL;
	int index = level ? find_tile_layer(level->map, params, call->error) : -1;
	if (index < 0)
		return false;
	const struct tile_grid *grid = &level->layers[index].grid;
	struct box box = choose_box(level->map, grid, params, json);
	if ((int64_t)box.width * box.height > MAX_CELLS_IN_BOX || box.height > MAX_ROWS_IN_BOX)
		return error_set(
			call->error,
			"%s: the box at %d,%d is %dx%d, and may have at most %d cells in %d "
			"rows; ask in parts, with \"x\", \"y\", \"width\" and \"height\"",
			params->path, box.x, box.y, box.width, box.height, MAX_CELLS_IN_BOX,
			MAX_ROWS_IN_BOX);
	call->result = json_pack(
		"{si si si si so}", "x", box.x, "y", box.y, "width", box.width, "height",
		box.height, "tiles",
		list_rows(&level->map->layout, grid, box, params->flips ? UINT32_MAX : CELL_GID));
	if (params->details)
		json_object_update_new(call->result, describe_layer(tilemap, index));
	return true;
}

static const struct property box_params[] = {
	{ FIELD(struct map_params, x), INTEGER(-MAX_COORDINATE, MAX_COORDINATE),
	  .flags = PROPERTY_FROM_CONTEXT, .help = "The first column; by default the layer's" },
	{ FIELD(struct map_params, y), INTEGER(-MAX_COORDINATE, MAX_COORDINATE),
	  .flags = PROPERTY_FROM_CONTEXT, .help = "The first row; by default the layer's" },
	{ FIELD(struct map_params, width), INTEGER(0, MAX_COORDINATE),
	  .flags = PROPERTY_FROM_CONTEXT, .help = "How many columns; by default all the rest" },
	{ FIELD(struct map_params, height), INTEGER(0, MAX_COORDINATE),
	  .flags = PROPERTY_FROM_CONTEXT, .help = "How many rows; by default all the rest" },
	{ FIELD(struct map_params, flips), .type = PROPERTY_BOOLEAN,
	  .help = "Keep each cell's flips in the top four bits of its gid, as Tiled does" },
	{ FIELD(struct map_params, details), .type = PROPERTY_BOOLEAN,
	  .help = "Also tell what the tiles are, and where the layer lies" },
	{ 0 },
};

const struct method tiles_method = {
	.name = "tiles",
	.help = "Read a box of a tilemap's cells, or a whole layer",
	.result = "The box's `x`, `y`, `width` and `height`, and its `tiles` as rows of gids. With "
		  "`details`: the `names` that find the layer; `kinds`, with the `class` and "
		  "`properties` of the map's tiles by gid; and, if it is orthogonal and upright, "
		  "`cell`, which is [x,y,w,h] of cell 0,0 in the world",
	.params = { path_param, layer_param, box_params },
	.params_size = sizeof(struct map_params),
	.positional = { "path", "layer" },
	.run = run_tiles,
};

static const struct property set_tile_params[] = {
	{ FIELD(struct map_params, gid), INTEGER(0, CELL_GID), .flags = PROPERTY_REQUIRED,
	  .help = "The tile's number in the map; 0 empties the cell" },
	{ FIELD(struct map_params, flip_x), .type = PROPERTY_BOOLEAN,
	  .help = "Mirror it left to right" },
	{ FIELD(struct map_params, flip_y), .type = PROPERTY_BOOLEAN,
	  .help = "Mirror it top to bottom" },
	{ FIELD(struct map_params, flip_diagonal), .type = PROPERTY_BOOLEAN,
	  .help = "Swap its axes, before the other flips; or turn a hexagon by 60 degrees" },
	{ FIELD(struct map_params, rotate_120), .type = PROPERTY_BOOLEAN,
	  .help = "On a hexagonal map, turn it by 120 degrees" },
	{ 0 },
};

static uint32_t cell_from(const struct map_params *params)
{
	if (params->gid == 0)
		return 0;
	return (uint32_t)params->gid | (params->flip_x ? CELL_FLIP_X : 0) |
	       (params->flip_y ? CELL_FLIP_Y : 0) |
	       (params->flip_diagonal ? CELL_FLIP_DIAGONAL : 0) |
	       (params->rotate_120 ? CELL_ROTATE_120 : 0);
}

static bool run_set_tile(struct call *call, const void *data, json_t *json)
{
	const struct map_params *params = data;
	struct tilemap *tilemap = find_tilemap(call, params->path);
	if (!tilemap)
		return false;
	if (!map_of(tilemap))
		return true; /* this batch loads it, and will be tried again */
	struct level *level = &map_of(tilemap)->level;
	struct tile_grid *grid = find_grid(level, params, call->error);
	if (!grid)
		return false;

	uint32_t value = cell_from(params);
	if (params->rotate_120 && level->map->layout.orientation != MAP_HEXAGONAL)
		return error_set(call->error, "%s: \"rotate_120\" is for hexagonal maps",
		                 params->path);
	if (value && !map_check_tile(map_of(tilemap), value, call->error))
		return error_prefix(call->error, "%s", params->path);
	struct tile_slot slot = tile_layout_slot(&level->map->layout, params->x, params->y);
	if (value == tile_grid_get(grid, slot.x, slot.y))
		return true;
	if (!quota_has_memory(call->transaction, sizeof(value) * CHUNK_SIZE * CHUNK_SIZE))
		return false;
	struct tile_edit edit;
	if (!tile_grid_set(grid, slot.x, slot.y, value, &level->spare_chunks, &edit))
		return error_set(call->error,
		                 "%s: a map may have tiles in at most %d blocks of %dx%d",
		                 params->path, MAX_MAP_CHUNKS, CHUNK_SIZE, CHUNK_SIZE);
	scene_note_tile(call->server->scene, &tilemap->node.object, &edit);
	return true;
}

const struct method set_tile_method = {
	.name = "set_tile",
	.help = "Change one cell of a tilemap",
	.params = { path_param, layer_param, cell_params, set_tile_params },
	.params_size = sizeof(struct map_params),
	.positional = { "path", "layer" },
	.batchable = true,
	.run = run_set_tile,
};
