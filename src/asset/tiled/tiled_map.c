/* Maps and their layers. */
#include <string.h>

#include "asset/tiled/tiled_reader.h"

#define MAX_LAYERS 1024
#define MAX_LAYER_PATH 1024
#define MAX_TILESETS 256
#define MAX_OBJECTS 100000 /* in a layer */
#define MAX_PARALLAX 1000

static const struct {
	const char *in_file, *reported;
} kinds[] = {
	[LAYER_TILES] = { "tilelayer", "tiles" },
	[LAYER_IMAGE] = { "imagelayer", "image" },
	[LAYER_OBJECTS] = { "objectgroup", "objects" },
	[LAYER_GROUP] = { "group", "group" },
};

static const char *const orientations[] = {
	[MAP_ORTHOGONAL] = "orthogonal",
	[MAP_ISOMETRIC] = "isometric",
	[MAP_STAGGERED] = "staggered",
	[MAP_HEXAGONAL] = "hexagonal",
	NULL,
};

static const struct map_layer no_group = {
	.opacity = 1,
	.tint = { 255, 255, 255, 255 },
	.parallax = { 1, 1 },
};

static void read_kind(struct tiled_reader *reader, const json_t *json, struct map_layer *layer)
{
	const char *type = tiled_text(reader, json, "type", "");
	for (layer->kind = 0; strcmp(kinds[layer->kind].in_file, type) != 0; layer->kind++) {
		if (layer->kind == LAYER_GROUP) {
			tiled_fail(reader, json, "type", "no type of layer \"%s\"", type);
			return;
		}
	}
}

static double read_parallax(struct tiled_reader *reader, const json_t *json, const char *key)
{
	return tiled_number(reader, json, key, 1, -MAX_PARALLAX, MAX_PARALLAX);
}

static void read_look(struct tiled_reader *reader, const json_t *json, struct map_layer *layer,
                      const struct map_layer *group)
{
	layer->visible = tiled_flag(reader, json, "visible", true);
	layer->opacity = group->opacity * tiled_number(reader, json, "opacity", 1, 0, 1);
	layer->tint =
		color_multiply(group->tint, tiled_color(reader, json, "tintcolor", COLOR_WHITE));
	layer->offset.x = group->offset.x + tiled_coordinate(reader, json, "offsetx");
	layer->offset.y = group->offset.y + tiled_coordinate(reader, json, "offsety");
	layer->parallax.x = group->parallax.x * read_parallax(reader, json, "parallaxx");
	layer->parallax.y = group->parallax.y * read_parallax(reader, json, "parallaxy");
	layer->picture = tiled_picture(reader, json);
	layer->repeat = (tiled_flag(reader, json, "repeatx", false) ? REPEAT_X : 0) |
	                (tiled_flag(reader, json, "repeaty", false) ? REPEAT_Y : 0);
}

static json_t *read_objects(struct tiled_reader *reader, const json_t *json, json_t *templates)
{
	const json_t *list = tiled_list(reader, json, "objects", MAX_OBJECTS);
	json_t *objects = json_array();
	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *object = tiled_read_object(reader, json_array_get(list, i));
		const char *template = json_string_value(json_object_get(object, "template"));
		if (template)
			json_object_set_new(templates, template, json_null());
		json_array_append_new(objects, object);
	}
	return objects;
}

struct ranked_object {
	double y;
	size_t index;
};

static int compare_ranks(const void *first, const void *second)
{
	const struct ranked_object *a = first, *b = second;
	return a->y != b->y ? (a->y > b->y) - (a->y < b->y) : (int)a->index - (int)b->index;
}

/* A template never gives a position, so the order is known without it. */
static json_t *list_drawn(struct tiled_reader *reader, const json_t *json, const json_t *objects)
{
	static const char *const orders[] = { "topdown", "index", NULL };
	bool is_by_y = tiled_choice(reader, json, "draworder", orders) == 0;
	ARRAY(struct ranked_object) ranks = { 0 };
	for (size_t i = 0; i < json_array_size(objects); i++) {
		const json_t *object = json_array_get(objects, i);
		double y = is_by_y ? json_number_value(json_object_get(object, "y")) : 0;
		if (json_object_get(object, "gid") || json_object_get(object, "template"))
			*array_push(&ranks) = (struct ranked_object){ y, i };
	}
	if (ranks.count)
		qsort(ranks.items, ranks.count, sizeof(*ranks.items), compare_ranks);
	json_t *drawn = json_array();
	array_for_each(rank, &ranks)
		json_array_append(drawn, json_array_get(objects, rank->index));
	array_finish(&ranks);
	return drawn;
}

static json_t *describe_layer(struct tiled_reader *reader, const json_t *json,
                              const struct map_layer *layer)
{
	return json_pack("{ss ss ss ss sb sf s[ff] s[ff] so}", "name", layer->name, "path",
	                 layer->path, "type", kinds[layer->kind].reported, "class",
	                 tiled_text(reader, json, "class", ""), "visible", layer->visible,
	                 "opacity", layer->opacity, "offset", layer->offset.x, layer->offset.y,
	                 "parallax", layer->parallax.x, layer->parallax.y, "properties",
	                 tiled_read_properties(reader, json));
}

static void read_layer(struct tiled_reader *reader, const json_t *json, struct map_file *file,
                       int group_index)
{
	struct map_layer *layer = array_push(&file->map.layers);
	const struct map_layer *group =
		group_index < 0 ? &no_group : &file->map.layers.items[group_index];
	const char *name = tiled_text(reader, json, "name", "");
	*layer = (struct map_layer){
		.path = group->path ? xasprintf("%s/%s", group->path, name) : xstrdup(name),
		.group = group_index,
	};
	layer->name = layer->path + strlen(layer->path) - strlen(name);
	if (file->map.layers.count > MAX_LAYERS)
		tiled_fail(reader, json, NULL, "a map may have at most %d layers", MAX_LAYERS);
	if (strlen(layer->path) > MAX_LAYER_PATH)
		tiled_fail(reader, json, "name", "a layer's path may be at most %d bytes long",
		           MAX_LAYER_PATH);
	read_kind(reader, json, layer);
	read_look(reader, json, layer, group);
	if (layer->kind == LAYER_TILES)
		tiled_read_cells(reader, json, &file->map, layer);
	json_t *objects = read_objects(reader, json, file->templates);
	json_array_append_new(file->objects, objects);
	json_array_append_new(file->drawn, list_drawn(reader, json, objects));
	json_array_append_new(json_object_get(file->contents, "layers"),
	                      describe_layer(reader, json, layer));
	if (reader->failed)
		error_add_context(reader->error, "layer \"%s\"", layer->path);
}

static void read_layers(struct tiled_reader *reader, const json_t *owner, struct map_file *file,
                        int group)
{
	const json_t *list = tiled_list(reader, owner, "layers", MAX_LAYERS);
	for (size_t i = 0; i < json_array_size(list) && !reader->failed; i++) {
		const json_t *json = json_array_get(list, i);
		read_layer(reader, json, file, group);
		read_layers(reader, json, file, (int)file->map.layers.count - 1);
	}
}

static void read_layout(struct tiled_reader *reader, const json_t *json, struct tile_layout *layout)
{
	static const char *const axes[] = { "y", "x", NULL };
	static const char *const parities[] = { "odd", "even", NULL };
	if (!json_object_get(json, "orientation"))
		tiled_fail(reader, json, NULL, "not a Tiled map: it has no \"orientation\"");
	layout->orientation = tiled_choice(reader, json, "orientation", orientations);
	layout->columns = tiled_integer(reader, json, "width", NAN, 0, MAX_TILED_COORDINATE);
	layout->rows = tiled_integer(reader, json, "height", NAN, 0, MAX_TILED_COORDINATE);
	layout->tile_width = tiled_integer(reader, json, "tilewidth", NAN, 1, MAX_TILE_SIZE);
	layout->tile_height = tiled_integer(reader, json, "tileheight", NAN, 1, MAX_TILE_SIZE);
	if (layout->orientation == MAP_STAGGERED || layout->orientation == MAP_HEXAGONAL) {
		layout->shifts_columns = tiled_choice(reader, json, "staggeraxis", axes);
		layout->shifts_even = tiled_choice(reader, json, "staggerindex", parities);
	}
	if (layout->orientation == MAP_HEXAGONAL)
		layout->side = tiled_integer(reader, json, "hexsidelength", 0, 0, MAX_TILE_SIZE);
	tile_layout_measure(layout);
}

static void read_grid(struct tiled_reader *reader, const json_t *json, struct tile_map *map)
{
	read_layout(reader, json, &map->layout);
	map->infinite = tiled_flag(reader, json, "infinite", false);
	map->parallax_origin.x = tiled_coordinate(reader, json, "parallaxoriginx");
	map->parallax_origin.y = tiled_coordinate(reader, json, "parallaxoriginy");
	map->spare_chunks = MAX_MAP_CHUNKS;
	if (map->layout.orientation != MAP_ORTHOGONAL)
		return; /* Tiled draws the others in one order, whatever the file says */

	const char *order = tiled_text(reader, json, "renderorder", "right-down");
	map->leftwards = strcmp(order, "left-down") == 0 || strcmp(order, "left-up") == 0;
	map->upwards = strcmp(order, "right-up") == 0 || strcmp(order, "left-up") == 0;
	if (!map->leftwards && !map->upwards && strcmp(order, "right-down") != 0)
		tiled_fail(reader, json, "renderorder", "no render order \"%s\"", order);
}

static int compare_uses(const void *a, const void *b)
{
	return (int)((const struct tileset_use *)a)->first_gid -
	       (int)((const struct tileset_use *)b)->first_gid;
}

static void destroy(struct resource *resource)
{
	struct map_file *file = (struct map_file *)resource;
	tile_map_finish(&file->map);
	array_for_each(use, &file->tilesets)
		tileset_use_finish(use);
	array_finish(&file->tilesets);
	json_decref(file->background);
	json_decref(file->contents);
	json_decref(file->objects);
	json_decref(file->drawn);
	json_decref(file->templates);
	free(file);
}

static struct resource *read_map(struct tiled_reader *reader, const json_t *json)
{
	struct map_file *file = xcalloc(1, sizeof(*file));
	file->resource = (struct resource){ .references = 1, .destroy = destroy };
	struct tile_map *map = &file->map;
	read_grid(reader, json, map);
	const json_t *tilesets = tiled_list(reader, json, "tilesets", MAX_TILESETS);
	for (size_t i = 0; i < json_array_size(tilesets); i++)
		*array_push(&file->tilesets) =
			tiled_read_tileset_use(reader, json_array_get(tilesets, i));
	if (file->tilesets.count)
		qsort(file->tilesets.items, file->tilesets.count, sizeof(struct tileset_use),
		      compare_uses);

	file->background = tiled_read_color(reader, json, "backgroundcolor");
	const struct tile_layout *layout = &map->layout;
	file->contents = json_pack("{ss si si si si sb ss so s[]}", "orientation",
	                           orientations[layout->orientation], "columns", layout->columns,
	                           "rows", layout->rows, "tile_width", layout->tile_width,
	                           "tile_height", layout->tile_height, "infinite", map->infinite,
	                           "class", tiled_text(reader, json, "class", ""), "properties",
	                           tiled_read_properties(reader, json), "layers");
	file->objects = json_array();
	file->drawn = json_array();
	file->templates = json_object();
	read_layers(reader, json, file, -1);
	return &file->resource;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	return tiled_decode(input, "map", read_map, error);
}

const struct asset_decoder map_decoder = { .decode = decode, .never_cached = true };
