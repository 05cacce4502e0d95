#ifndef BUILDER_MAPS_H
#define BUILDER_MAPS_H

#include "asset/tiled/tiled.h"
#include "draw/level.h"
#include "scene/core/object.h"
#include "server/transaction.h"

/* A tilemap's content: a map, put together with all the files that it names. */
struct loaded_map {
	struct level level;
	const struct map_file *file;
	ARRAY(const struct tileset_file *) tilesets; /* for the level's */
	json_t *templates;                           /* objects by path, with the map's gids */
	ARRAY(struct resource *) held;
};

/* Gives `file` a new loaded_map, unless some of the request's files are still loading. */
bool map_load(struct transaction *transaction, struct file_value *file);

/* Repeats in a new loaded_map what set_tile has done to an old one. Either may be NULL. */
void map_copy_edits(struct resource *to, const struct resource *from);

/* Fills in what `get` reports of a tilemap's map. Leaves other objects alone. */
void map_report(const struct object *object, json_t *json);

#endif
