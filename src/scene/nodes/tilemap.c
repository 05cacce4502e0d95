#include "scene/nodes/tilemap.h"

#include "draw/level.h"
#include "scene/emit/emit.h"
#include "scene/nodes/parts.h"

/* Bounds the draw list when a huge map is seen from very far away. */
#define MAX_DRAWN_TILES (1 << 18)
/* Passing over an empty cell is that much quicker than over a node. */
#define CELLS_IN_STEP 16

static const struct level *level_of(const struct tilemap *tilemap)
{
	return level_from_resource(tilemap->map.content);
}

static bool is_listed(const struct tilemap *tilemap, const struct map_layer *layer)
{
	for (char **name = tilemap->layers; name && *name; name++)
		if (map_layer_is_called(layer, *name))
			return true;
	return false;
}

/* Naming a layer shows it, even if the file hides it or its group. */
static bool is_shown(const struct tilemap *tilemap, const struct map_layer *layer)
{
	if (is_listed(tilemap, layer))
		return true;
	if (!layer->visible)
		return false;
	return layer->group < 0
	               ? !tilemap->layers
	               : is_shown(tilemap, &level_of(tilemap)->map->layers.items[layer->group]);
}

static struct rect moved(struct rect rect, struct vec2 by)
{
	return (struct rect){ rect.x + by.x, rect.y + by.y, rect.width, rect.height };
}

static struct rect layer_bounds(const struct level *level, size_t index)
{
	const struct tile_map *map = level->map;
	const struct map_layer *layer = &map->layers.items[index];
	const struct image *image = level->layers[index].image;
	struct rect cells = level->layers[index].grid.bounds, reach = level->reach;
	if (!image && rect_is_empty(cells))
		return cells;
	if (layer->repeat || layer->parallax.x != 1 || layer->parallax.y != 1)
		return WHOLE_WORLD;
	if (image)
		return moved((struct rect){ 0, 0, image->width, image->height }, layer->offset);
	return moved((struct rect){ cells.x * map->tile_width + reach.x,
	                            cells.y * map->tile_height + reach.y,
	                            (cells.width - 1) * map->tile_width + reach.width,
	                            (cells.height - 1) * map->tile_height + reach.height },
	             layer->offset);
}

static struct vec2 size_of(const struct tilemap *tilemap)
{
	if (!level_of(tilemap))
		return (struct vec2){ 0, 0 };
	const struct tile_map *map = level_of(tilemap)->map;
	return (struct vec2){ (double)map->columns * map->tile_width,
		              (double)map->rows * map->tile_height };
}

/* Layers that are not shown count too, so that the nodes which share a map sort alike. */
static bool measure_tilemap(const struct node *node, int64_t time, struct extent *extent)
{
	const struct tilemap *tilemap = (const struct tilemap *)node;
	const struct level *level = level_of(tilemap);
	if (!level)
		return false;
	extent->size = size_of(tilemap);
	extent->bounds = (struct rect){ 0, 0, extent->size.x, extent->size.y };
	for (size_t i = 0; i < level->map->layers.count; i++) {
		struct rect bounds = layer_bounds(level, i);
		if (!rect_is_empty(bounds))
			extent->bounds = rect_union(extent->bounds, bounds);
	}
	return true;
}

struct layer_listing {
	struct tile_walk walk;
	const struct level *level;
	struct parts *parts;
	struct vec2 origin; /* of the layer, in the node */
	struct color color;
	int spare_tiles;
};

static struct draw_quad quad_of(struct image *image, struct rect source, struct color color)
{
	return (struct draw_quad){
		.paint = { .fill = FILL_IMAGE, .color = color, .image = image, .source = source },
		.smooth = image->stored_width != image->width,
	};
}

/* Lays the unit square over `place`. */
static struct affine flip_into(struct rect place, uint32_t cell)
{
	bool flip_x = cell & CELL_FLIP_X, flip_y = cell & CELL_FLIP_Y;
	struct vec3 across = { flip_x ? -place.width : place.width, 0, 0 };
	struct vec3 down = { 0, flip_y ? -place.height : place.height, 0 };
	return (struct affine){
		.x = cell & CELL_FLIP_DIAGONAL ? down : across,
		.y = cell & CELL_FLIP_DIAGONAL ? across : down,
		.z.z = 1,
		.origin = { place.x + flip_x * place.width, place.y + flip_y * place.height, 0 },
	};
}

static bool list_tile(struct tile_walk *walk, int x, int y, uint32_t cell)
{
	struct layer_listing *listing = CONTAINER_OF(walk, struct layer_listing, walk);
	const struct tile_map *map = listing->level->map;
	struct parts *parts = listing->parts;
	struct tile_look look;
	parts->list->steps++;
	if (draw_list_is_full(parts->list))
		return false;
	if (!level_look(listing->level, cell, parts->moment->time, &look))
		return true;
	struct vec2 corner = { listing->origin.x + (double)x * map->tile_width,
		               listing->origin.y + (double)y * map->tile_height };
	struct rect place = moved(look.place, corner);
	if (rect_is_empty(rect_intersect(place, parts->visible)))
		return true;

	struct draw_quad quad = quad_of(look.image, look.source, listing->color);
	quad.shape = (struct rect){ 0, 0, 1, 1 };
	struct affine transform = flip_into(place, cell);
	parts_add(parts, &quad, &transform);
	if (look.until)
		note_step(&parts->moment->next_step, look.until);
	return --listing->spare_tiles > 0;
}

static void list_tiles(struct layer_listing *listing, const struct tile_grid *grid)
{
	const struct tile_map *map = listing->level->map;
	struct rect seen = listing->parts->visible, reach = listing->level->reach;
	struct rect cells = {
		(seen.x - listing->origin.x - reach.x - reach.width) / map->tile_width,
		(seen.y - listing->origin.y - reach.y - reach.height) / map->tile_height,
		(seen.width + reach.width) / map->tile_width,
		(seen.height + reach.height) / map->tile_height,
	};
	cells = rect_intersect(rect_round_out(cells), grid->bounds);
	if (rect_is_empty(cells))
		return;
	listing->walk.area = box_from_rect(cells);
	tile_grid_walk(grid, &listing->walk);
	double stored = (double)grid->chunks.count * CHUNK_SIZE * CHUNK_SIZE;
	listing->parts->list->steps +=
		(size_t)MIN(cells.width * cells.height, stored) / CELLS_IN_STEP;
}

static void list_image(const struct layer_listing *listing, struct image *image, enum repeat repeat)
{
	struct rect whole = { 0, 0, image->width, image->height }, seen = listing->parts->visible;
	struct draw_quad quad = quad_of(image, whole, listing->color);
	quad.shape = moved(whole, listing->origin);
	quad.repeat = repeat;
	quad_repeat_over(&quad, seen);
	if (!rect_is_empty(rect_intersect(quad.shape, seen)))
		parts_add(listing->parts, &quad, NULL);
}

static void list_tilemap(const struct node *node, struct parts *parts)
{
	const struct tilemap *tilemap = (const struct tilemap *)node;
	const struct level *level = level_of(tilemap);
	const struct tile_map *map = level->map;
	if (rect_is_empty(parts->visible))
		return;
	struct layer_listing listing = {
		.walk = { .leftwards = map->leftwards,
		          .upwards = map->upwards,
		          .visit = list_tile },
		.level = level,
		.parts = parts,
		.spare_tiles = MAX_DRAWN_TILES,
	};
	struct vec2 scroll = { parts->scroll.x - map->parallax_origin.x,
		               parts->scroll.y - map->parallax_origin.y };
	parts->list->steps += map->layers.count;
	for (size_t i = 0; i < map->layers.count && listing.spare_tiles > 0; i++) {
		const struct map_layer *layer = &map->layers.items[i];
		listing.color = layer->tint;
		listing.color.a = (uint8_t)lround(layer->tint.a * layer->opacity);
		if (listing.color.a == 0 || !is_shown(tilemap, layer))
			continue;
		listing.origin.x = layer->offset.x + scroll.x * (1 - layer->parallax.x);
		listing.origin.y = layer->offset.y + scroll.y * (1 - layer->parallax.y);
		if (level->layers[i].image)
			list_image(&listing, level->layers[i].image, layer->repeat);
		else
			list_tiles(&listing, &level->layers[i].grid);
	}
}

static bool check_tilemap(const struct object *object, struct error *error)
{
	const struct tilemap *tilemap = (const struct tilemap *)object;
	const struct level *level = level_of(tilemap);
	for (char **name = tilemap->layers; level && name && *name; name++)
		if (tile_map_find_layer(level->map, *name, error) < 0)
			return error_prefix(error, "\"layers\"");
	return true;
}

static size_t weigh_tilemap(const struct object *object)
{
	const struct tilemap *tilemap = (const struct tilemap *)object;
	const struct level *level = level_of(tilemap);
	size_t weight = 0;
	for (char **name = tilemap->layers; level && name && *name; name++)
		weight += level->map->layers.count;
	return weight;
}

static void derive_width(const void *tilemap, double *width)
{
	*width = size_of(tilemap).x;
}

static void derive_height(const void *tilemap, double *height)
{
	*height = size_of(tilemap).y;
}

static const struct property tilemap_properties[] = {
	{ FIELD(struct tilemap, map), FILE_OF(ASSET_MAP), .flags = PROPERTY_OPTIONAL,
	  .help = "An orthogonal Tiled map, TMX or TMJ" },
	{ FIELD(struct tilemap, layers), .type = PROPERTY_LIST,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_NAMES,
	  .help = "The names of the layers and groups to draw; by default all that are visible" },
	{ REPORTED("width", PROPERTY_NUMBER), .derive = derive_width,
	  .help = "The map's width in pixels" },
	{ REPORTED("height", PROPERTY_NUMBER), .derive = derive_height,
	  .help = "The map's height in pixels" },
	{ REPORTED("background", PROPERTY_COLOR),
	  .help = "The map's background colour, which is not drawn" },
	{ REPORTED("contents", PROPERTY_OBJECT),
	  .help = "The map's grid, layers and custom properties" },
	{ 0 },
};

const struct node_type tilemap_type = {
	.base = { NODE_TYPE("tilemap", struct tilemap, tilemap_properties),
	          .help = "A map made in Tiled", .check = check_tilemap, .weigh = weigh_tilemap },
	.hit_shape = HIT_PARTS,
	.measure = measure_tilemap,
	.list_parts = list_tilemap,
};
