#ifndef DRAW_TILE_MAP_H
#define DRAW_TILE_MAP_H

#include "base/error.h"
#include "draw/list.h"
#include "draw/tile_grid.h"
#include "draw/tile_layout.h"

/* A cell is 0, or a tile's number across all of a map's tile sets (its gid) with these flips. */
#define CELL_FLIP_X 0x80000000U
#define CELL_FLIP_Y 0x40000000U
#define CELL_FLIP_DIAGONAL 0x20000000U /* done first; but turns a hexagon by 60 degrees, last */
#define CELL_ROTATE_120 0x10000000U    /* only a hexagon */
#define CELL_GID 0x0fffffffU

#define MAX_MAP_CHUNKS 16384

struct map_picture {
	char *path;       /* as the file has it, or NULL */
	struct color key; /* if opaque, the colour that stands for clear */
};

struct tile_frame {
	int tile;
	int64_t end; /* from the start of the animation */
};

/* A tile that is more than a square of its set's sheet. */
struct tile {
	int id;
	int picture;      /* its own among the set's, or -1 */
	struct rect part; /* of that picture; empty for all of it */
	ARRAY(struct tile_frame) frames;
};

struct tileset {
	ARRAY(struct map_picture) pictures;
	bool has_sheet; /* which is the first picture */
	int tile_width, tile_height, margin, spacing;
	struct vec2 offset;
	struct vec2 object_anchor; /* from 0 to 1; NaN leaves it to the map */
	bool fits_grid, keeps_shape;
	ARRAY(struct tile) tiles; /* by id */
};

/* What its groups do to it is already worked in, but for hiding it. */
struct map_layer {
	enum {
		LAYER_TILES,
		LAYER_IMAGE,
		LAYER_OBJECTS,
		LAYER_GROUP
	} kind;
	char *path;       /* "group/name" */
	const char *name; /* the end of `path` */
	int group;        /* an earlier layer, or -1 */
	bool visible;
	double opacity;
	struct color tint;
	struct vec2 offset, parallax;
	struct tile_grid grid; /* by slot */
	uint32_t highest_gid;
	struct map_picture picture;
	enum repeat repeat;
};

/* What a map's own file says. */
struct tile_map {
	struct tile_layout layout;
	bool infinite, leftwards, upwards;
	struct vec2 parallax_origin;
	ARRAY(struct map_layer) layers; /* bottom first */
	int spare_chunks;
};

void tileset_finish(struct tileset *set);
void tile_map_finish(struct tile_map *map);

/* NULL for a tile that has no entry. */
const struct tile *tileset_find(const struct tileset *set, int id);
/* The tile that an animated one shows at `time`, and when that changes; 0 for never. */
int tile_frame_at(const struct tile *tile, int64_t time, int64_t *until);

bool map_layer_is_called(const struct map_layer *layer, const char *name);
/* The index of the first layer with this path, or else with this name; or -1. */
int tile_map_find_layer(const struct tile_map *map, const char *name, struct error *error);

#endif
