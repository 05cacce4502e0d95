#include "scene/nodes/tilemap.h"

#include "draw/level.h"
#include "scene/emit/emit.h"
#include "scene/nodes/parts.h"

/* Bounds the draw list when a huge map is seen from very far away. */
#define MAX_DRAWN_TILES (1 << 18)
/* Passing over an empty cell is that much quicker than over a node. */
#define CELLS_IN_STEP 16
/* And over an object that is out of view. */
#define OBJECTS_IN_STEP 4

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

/* Around the layer's tiles, objects or picture, before its offset. */
static struct rect content_bounds(const struct level *level, const struct level_layer *layer)
{
	const struct tile_layout *layout = &level->map->layout;
	struct rect slots = layer->grid.bounds, reach = level->reach;
	if (layer->image)
		return (struct rect){ 0, 0, layer->image->width, layer->image->height };
	if (rect_is_empty(slots))
		return layer->object_bounds;
	reach.width += (slots.width - 1) * layout->step.x;
	reach.height += (slots.height - 1) * layout->step.y;
	return moved(reach, tile_layout_corner(layout, slots.x, slots.y));
}

static struct rect layer_bounds(const struct level *level, size_t index)
{
	const struct map_layer *layer = &level->map->layers.items[index];
	struct rect bounds = content_bounds(level, &level->layers[index]);
	bool roams = layer->repeat || layer->parallax.x != 1 || layer->parallax.y != 1;
	return roams && !rect_is_empty(bounds) ? WHOLE_WORLD : moved(bounds, layer->offset);
}

static struct vec2 size_of(const struct tilemap *tilemap)
{
	return level_of(tilemap) ? level_of(tilemap)->map->layout.size : (struct vec2){ 0, 0 };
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

static bool is_in_view(const struct layer_listing *listing, const struct affine *place)
{
	return !rect_is_empty(
		rect_intersect(affine_bounds(place, UNIT_SQUARE), listing->parts->visible));
}

static bool has_paint_at(const struct tile_look *look, const struct affine *place,
                         struct vec2 point)
{
	double x = point.x - place->origin.x, y = point.y - place->origin.y;
	double area = place->x.x * place->y.y - place->x.y * place->y.x;
	double u = (x * place->y.y - y * place->y.x) / area;
	double v = (y * place->x.x - x * place->x.y) / area;
	return u >= 0 && u < 1 && v >= 0 && v < 1 &&
	       probe_image_covers(look->image, look->source, (struct vec2){ u, v });
}

/* Returns whether there is room for more. */
static bool add_tile(struct layer_listing *listing, const struct tile_look *look,
                     const struct affine *place, struct color color)
{
	struct parts *parts = listing->parts;
	/* The clear corners of diamonds and hexagons lie over other cells, which may be empty. */
	if (parts->is_tapped && listing->level->map->layout.orientation != MAP_ORTHOGONAL &&
	    !has_paint_at(look, place, parts->tap))
		return true;
	struct draw_quad quad = quad_of(look->image, look->source, color);
	quad.shape = UNIT_SQUARE;
	parts_add(parts, &quad, place);
	if (look->until)
		note_step(&parts->moment->next_step, look->until);
	return --listing->spare_tiles > 0;
}

static bool list_tile(struct tile_walk *walk, int x, int y, uint32_t cell)
{
	struct layer_listing *listing = CONTAINER_OF(walk, struct layer_listing, walk);
	struct parts *parts = listing->parts;
	struct tile_look look;
	parts->list->steps++;
	if (draw_list_is_full(parts->list))
		return false;
	if (!level_look(listing->level, cell, parts->moment->time, &look))
		return true;
	struct vec2 corner = tile_layout_corner(&listing->level->map->layout, x, y);
	struct affine place = level_place_tile(listing->level, &look, cell);
	place.origin.x += listing->origin.x + corner.x;
	place.origin.y += listing->origin.y + corner.y;
	return !is_in_view(listing, &place) || add_tile(listing, &look, &place, listing->color);
}

static void list_tiles(struct layer_listing *listing, const struct tile_grid *grid)
{
	const struct tile_layout *layout = &listing->level->map->layout;
	struct rect seen = listing->parts->visible;
	struct rect reach = moved(listing->level->reach, tile_layout_corner(layout, 0, 0));
	struct rect slots = {
		(seen.x - listing->origin.x - reach.x - reach.width) / layout->step.x,
		(seen.y - listing->origin.y - reach.y - reach.height) / layout->step.y,
		(seen.width + reach.width) / layout->step.x,
		(seen.height + reach.height) / layout->step.y,
	};
	slots = rect_intersect(rect_round_out(slots), grid->bounds);
	if (rect_is_empty(slots))
		return;
	listing->walk.area = box_from_rect(slots);
	tile_grid_walk(grid, &listing->walk);
	double stored = (double)grid->chunks.count * CHUNK_SIZE * CHUNK_SIZE;
	listing->parts->list->steps +=
		(size_t)MIN(slots.width * slots.height, stored) / CELLS_IN_STEP;
}

static void list_objects(struct layer_listing *listing, const struct level_layer *layer)
{
	struct parts *parts = listing->parts;
	parts->list->steps += layer->objects.count / OBJECTS_IN_STEP;
	if (draw_list_is_full(parts->list))
		return;
	array_for_each(object, &layer->objects) {
		struct affine place = object->place;
		place.origin.x += listing->origin.x;
		place.origin.y += listing->origin.y;
		struct tile_look look;
		if (!is_in_view(listing, &place) ||
		    !level_look(listing->level, object->cell, parts->moment->time, &look))
			continue;
		struct color color = listing->color;
		color.a = (uint8_t)lround(color.a * object->opacity);
		if (!add_tile(listing, &look, &place, color))
			return;
	}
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
	struct vec2 scroll = { parts->center.x - map->parallax_origin.x,
		               parts->center.y - map->parallax_origin.y };
	if (!isfinite(scroll.x + scroll.y))
		scroll = (struct vec2){ 0, 0 };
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
		else if (layer->kind == LAYER_OBJECTS)
			list_objects(&listing, &level->layers[i]);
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
	  .help = "A Tiled map, TMX or TMJ" },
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
