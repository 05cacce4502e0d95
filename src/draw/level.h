#ifndef DRAW_LEVEL_H
#define DRAW_LEVEL_H

#include "draw/tile_map.h"

struct level_tileset {
	uint32_t first_gid;
	const struct tileset *set; /* NULL if it could not be read */
	struct image **images;     /* for the set's pictures; likewise */
};

/* A tile in an object layer, as the map gives it. */
struct tile_object {
	uint32_t cell;
	struct vec2 position;
	struct vec2 size; /* a side of 0 is the tile's */
	double rotation, opacity;
};

struct level_object {
	uint32_t cell;
	double opacity;
	struct affine place; /* takes the unit square into the layer */
};

struct level_layer {
	struct tile_grid grid;
	struct image *image;
	ARRAY(struct level_object) objects; /* bottom first */
	struct rect object_bounds;
};

/*
 * A map with its tile sets and pictures, and cells of its own to change. It owns its arrays, and
 * borrows all that they point to from whoever made it.
 */
struct level {
	struct resource resource;
	const struct tile_map *map;
	ARRAY(struct level_tileset) tilesets; /* by first_gid */
	struct level_layer *layers;           /* for the map's */
	struct rect reach; /* around any tile, from its cell's top left. See level_measure */
	int spare_chunks;
};

#define UNIT_SQUARE ((struct rect){ 0, 0, 1, 1 })

/* What one cell shows. */
struct tile_look {
	struct image *image;
	struct rect source;
	int64_t until; /* when its animation steps, or 0 */
	const struct tileset *set;
};

static inline struct level *level_from_resource(struct resource *resource)
{
	return (struct level *)resource;
}

/* Leaves `resource` alone. */
void level_init(struct level *level, const struct tile_map *map);
void level_finish(struct level *level);
/* Call once the tile sets and their images are in. */
void level_measure(struct level *level);
/* Likewise. Puts it on top of the layer's others, unless there is no such tile. */
void level_add_object(struct level *level, size_t layer, const struct tile_object *object);

/* The last set that starts at or before the cell's tile, or NULL. */
const struct level_tileset *level_tileset_of(const struct level *level, uint32_t cell);
/* False if there is no such tile. */
bool level_look(const struct level *level, uint32_t cell, int64_t time, struct tile_look *look);
/* Takes the unit square to where the tile is drawn, from its cell's top left. */
struct affine level_place_tile(const struct level *level, const struct tile_look *look,
                               uint32_t cell);

#endif
