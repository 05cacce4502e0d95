#ifndef BUILDER_MAPS_H
#define BUILDER_MAPS_H

#include "asset/tiled/tiled.h"
#include "draw/level.h"
#include "scene/core/object.h"
#include "server/transaction.h"

/* Tiles whose file could not be read, which matters only if one of them is used. */
struct tile_gap {
	uint32_t first_gid, last_gid;
	char *cause;
};

/* A tilemap's content: a map, put together with all the files that it names. */
struct loaded_map {
	struct level level;
	const struct map_file *file;
	ARRAY(const struct tileset_file *) tilesets; /* for the level's; NULL in a gap */
	ARRAY(struct tile_gap) gaps;
	json_t *templates; /* objects by path, with the map's gids */
	ARRAY(struct resource *) held;
};

/* Gives `file` a new loaded_map, unless some of the request's files are still loading. */
bool map_load(struct transaction *transaction, struct file_value *file);

/* What an object gives for `key`, or else its template; or NULL. */
const json_t *map_object_value(const struct loaded_map *map, const json_t *object, const char *key);
/* Whether the map can show the cell's tile. */
bool map_check_tile(const struct loaded_map *map, uint32_t cell, struct error *error);

/* Repeats in a new loaded_map what set_tile has done to an old one. Either may be NULL. */
void map_copy_edits(struct resource *to, const struct resource *from);

/* Fills in what `get` reports of a tilemap's map. Leaves other objects alone. */
void map_report(const struct object *object, json_t *json);

#endif
