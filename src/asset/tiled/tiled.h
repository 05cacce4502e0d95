#ifndef ASSET_TILED_TILED_H
#define ASSET_TILED_TILED_H

#include <jansson.h>

#include "draw/tile_map.h"

/*
 * The three kinds of file that Tiled saves, each in XML or JSON. Paths are as the file has them.
 * The JSON is what clients are told, and is never to be changed.
 */

struct tileset_file {
	struct resource resource;
	struct tileset set;
	char *name;
	json_t *tiles; /* by id: `class` and `properties`, where there are any */
};

struct tileset_use {
	uint32_t first_gid;
	char *path; /* or else: */
	struct tileset_file *embedded;
};

struct map_file {
	struct resource resource;
	struct tile_map map;
	ARRAY(struct tileset_use) tilesets; /* by first_gid */
	json_t *background;                 /* a colour, or null */
	json_t *contents;
	json_t *objects;   /* a list for each layer. An object has only the keys that it gives */
	json_t *drawn;     /* likewise those that may be tiles, bottom first */
	json_t *templates; /* the keys are the paths */
};

struct template_file {
	struct resource resource;
	json_t *object;
	struct tileset_use tileset; /* of a tile object */
};

#endif
