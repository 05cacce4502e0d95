#include "builder/maps.h"

#include <string.h>

#include "base/loop.h"
#include "base/path.h"
#include "builder/gpu.h"
#include "builder/quota.h"
#include "builder/source.h"
#include "scene/nodes/tilemap.h"

#define MAX_MAP_FILES 4096
#define BYTES_BETWEEN_YIELDS (64 << 10)
/* The gids that are set aside for a tile set that only templates name. */
#define UNLISTED_GIDS (1U << 20)

struct assembly {
	struct transaction *transaction;
	const char *path; /* of the map */
	struct loaded_map *map;
	int file_count;
	ARRAY(struct tileset_use) unlisted; /* with paths from the map's folder */
};

/* `*content` is NULL while it loads, and otherwise lasts as long as the map. */
static bool fetch(struct assembly *assembly, enum asset_kind kind, const char *owner,
                  const char *path, struct resource **content)
{
	if (++assembly->file_count > MAX_MAP_FILES)
		return error_set(&assembly->transaction->error, "a map may name at most %d files",
		                 MAX_MAP_FILES);
	char *full = path_beside(owner, path);
	struct asset_query query = { .kind = kind, .path = full };
	bool ok = transaction_load(assembly->transaction, &query, content);
	free(full);
	if (ok && *content)
		*array_push(&assembly->map->held) = resource_ref(*content);
	return ok;
}

static struct image *without_color(const struct image *image, struct color key)
{
	struct image *copy = image_create(image->stored_width, image->stored_height);
	if (!copy)
		return NULL;
	copy->path = xstrdup(image->path);
	copy->width = image->width;
	copy->height = image->height;
	size_t size = (size_t)image->stored_width * (size_t)image->stored_height * sizeof(key);
	for (size_t i = 0; i < size; i += sizeof(key)) {
		if (i % BYTES_BETWEEN_YIELDS == 0)
			loop_yield();
		if (memcmp(image->pixels + i, &key, sizeof(key)) != 0)
			memcpy(copy->pixels + i, image->pixels + i, sizeof(key));
	}
	return copy;
}

static bool fetch_image(struct assembly *assembly, const char *owner,
                        const struct map_picture *picture, struct image **image)
{
	struct resource *content;
	if (!fetch(assembly, ASSET_IMAGE, owner, picture->path, &content))
		return false;
	*image = image_from_resource(content);
	if (!check_image(assembly->transaction, picture->path, *image))
		return false;
	if (!content || !picture->key.a || assembly->transaction->files.loading)
		return true;
	if (!quota_has_memory(assembly->transaction, (*image)->resource.bytes))
		return false;
	*image = without_color(*image, picture->key);
	if (!*image)
		return error_set(&assembly->transaction->error, "%s: out of memory", picture->path);
	*array_push(&assembly->map->held) = &(*image)->resource;
	return true;
}

/* Puts the error aside until one of these tiles is used. */
static bool leave_gap(struct assembly *assembly, uint32_t first_gid, uint32_t last_gid)
{
	*array_push(&assembly->map->gaps) =
		(struct tile_gap){ first_gid, last_gid,
		                   xstrdup(assembly->transaction->error.message) };
	return assembly->file_count <= MAX_MAP_FILES;
}

static bool is_a_frame(const struct tileset *set, int id)
{
	array_for_each(tile, &set->tiles)
		array_for_each(frame, &tile->frames)
			if (frame->tile == id)
				return true;
	return false;
}

static bool add_picture(struct assembly *assembly, const char *owner,
                        const struct tileset_file *file, int index, struct image **images)
{
	if (fetch_image(assembly, owner, &file->set.pictures.items[index], &images[index]))
		return true;
	images[index] = NULL;
	return error_prefix(&assembly->transaction->error, "tile set \"%s\"", file->name);
}

/* Fails if the set is of no use. Without one of its own pictures, it is only short of a tile. */
static bool add_pictures(struct assembly *assembly, const char *owner,
                         const struct tileset_file *file, const struct level_tileset *tileset)
{
	if (file->set.has_sheet)
		return add_picture(assembly, owner, file, 0, tileset->images);
	array_for_each(tile, &file->set.tiles) {
		uint32_t gid = tileset->first_gid + (uint32_t)tile->id;
		if (tile->picture >= 0 &&
		    !add_picture(assembly, owner, file, tile->picture, tileset->images) &&
		    (is_a_frame(&file->set, tile->id) || !leave_gap(assembly, gid, gid)))
			return false;
	}
	return true;
}

static bool add_tileset(struct assembly *assembly, const struct tileset_use *use, uint32_t last_gid)
{
	struct resource *content = (struct resource *)use->embedded;
	bool ok = !use->path || fetch(assembly, ASSET_TILESET, assembly->path, use->path, &content);
	const struct tileset_file *file = (const struct tileset_file *)content;
	struct level_tileset tileset = { .first_gid = use->first_gid };
	if (ok && file) {
		char *owner = use->path ? path_beside(assembly->path, use->path)
		                        : xstrdup(assembly->path);
		tileset.images = xcalloc(file->set.pictures.count + 1, sizeof(struct image *));
		ok = add_pictures(assembly, owner, file, &tileset);
		tileset.set = ok ? &file->set : NULL;
		free(owner);
	}
	*array_push(&assembly->map->tilesets) = tileset.set ? file : NULL;
	*array_push(&assembly->map->level.tilesets) = tileset;
	return ok || leave_gap(assembly, use->first_gid, last_gid);
}

static bool add_tilesets(struct assembly *assembly, const struct tileset_use *uses, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!add_tileset(assembly, &uses[i],
		                 i + 1 < count ? uses[i + 1].first_gid - 1 : CELL_GID))
			return false;
	return true;
}

/* For comparing two paths from the map's folder. */
static char *clean_path(const struct assembly *assembly, const char *path)
{
	char *beside = path_beside(assembly->path, path);
	char *full = file_access_full_path(file_set_access(&assembly->transaction->files), beside);
	char *clean = path_clean(full);
	free(full);
	free(beside);
	return clean;
}

/* Returns the first gid of the one that has this path, or 0. */
static uint32_t find_use(const struct assembly *assembly, const struct tileset_use *uses,
                         size_t count, const char *path)
{
	char *wanted = clean_path(assembly, path);
	uint32_t first_gid = 0;
	for (size_t i = 0; i < count && !first_gid; i++) {
		char *clean = uses[i].path ? clean_path(assembly, uses[i].path) : NULL;
		if (clean && strcmp(clean, wanted) == 0)
			first_gid = uses[i].first_gid;
		free(clean);
	}
	free(wanted);
	return first_gid;
}

/*
 * Tiled lists a template's tile set in the map too, unless the template has changed since the map
 * was saved. Returns its first gid in the map, or 0 if the gids have run out.
 */
static uint32_t use_tileset(struct assembly *assembly, const char *path)
{
	const struct map_file *file = assembly->map->file;
	uint32_t first_gid = find_use(assembly, file->tilesets.items, file->tilesets.count, path);
	if (!first_gid)
		first_gid = find_use(assembly, assembly->unlisted.items, assembly->unlisted.count,
		                     path);
	if (first_gid)
		return first_gid;

	size_t count = file->tilesets.count;
	first_gid = (count ? file->tilesets.items[count - 1].first_gid : 1) +
	            (uint32_t)(assembly->unlisted.count + 1) * UNLISTED_GIDS;
	if (first_gid > CELL_GID - UNLISTED_GIDS)
		return 0;
	*array_push(&assembly->unlisted) =
		(struct tileset_use){ .first_gid = first_gid, .path = xstrdup(path) };
	return first_gid;
}

static bool add_template(struct assembly *assembly, const char *path)
{
	struct resource *content;
	if (!fetch(assembly, ASSET_TEMPLATE, assembly->path, path, &content))
		return false;
	if (!content)
		return true;

	const struct template_file *file = (const struct template_file *)content;
	json_t *object = json_copy(file->object);
	json_object_set_new(assembly->map->templates, path, object);
	json_int_t gid = json_integer_value(json_object_get(object, "gid"));
	const struct tileset_use *own = &file->tileset;
	char *tileset = gid && own->path ? path_beside(path, own->path) : NULL;
	uint32_t first_gid = tileset ? use_tileset(assembly, tileset) : 0;
	free(tileset);
	if (first_gid)
		json_object_set_new(object, "gid", json_integer(gid - own->first_gid + first_gid));
	else
		json_object_del(object, "gid");
	return true;
}

static bool gather(struct assembly *assembly)
{
	const struct map_file *file = assembly->map->file;
	if (!add_tilesets(assembly, file->tilesets.items, file->tilesets.count))
		return false;
	for (size_t i = 0; i < file->map.layers.count; i++) {
		const struct map_layer *layer = &file->map.layers.items[i];
		if (layer->picture.path && !fetch_image(assembly, assembly->path, &layer->picture,
		                                        &assembly->map->level.layers[i].image))
			return error_prefix(&assembly->transaction->error, "layer \"%s\"",
			                    layer->path);
	}
	const char *path;
	json_t *unused;
	json_object_foreach(file->templates, path, unused)
		if (!add_template(assembly, path))
			return false;
	return add_tilesets(assembly, assembly->unlisted.items, assembly->unlisted.count);
}

static bool check_gaps(const struct loaded_map *map, uint32_t cell, struct error *error)
{
	loop_yield();
	if (map->gaps.count == 0 || level_look(&map->level, cell, 0, &(struct tile_look){ 0 }))
		return true;
	array_for_each(gap, &map->gaps)
		if (gap->first_gid <= (cell & CELL_GID) && (cell & CELL_GID) <= gap->last_gid)
			return error_set(error, "%s", gap->cause);
	return true;
}

bool map_check_tile(const struct loaded_map *map, uint32_t cell, struct error *error)
{
	return level_look(&map->level, cell, 0, &(struct tile_look){ 0 }) ||
	       (check_gaps(map, cell, error) &&
	        error_set(error, "no tile set has tile %u", cell & CELL_GID));
}

struct gap_search {
	struct tile_walk walk;
	const struct loaded_map *map;
	struct error *error;
	bool found;
};

static bool pass_cell(struct tile_walk *walk, int x, int y, uint32_t cell)
{
	struct gap_search *search = CONTAINER_OF(walk, struct gap_search, walk);
	search->found = !check_gaps(search->map, cell, search->error);
	return !search->found;
}

static bool check_cells(const struct loaded_map *map, const struct map_layer *layer,
                        struct error *error)
{
	struct gap_search search = { { .area = box_from_rect(layer->grid.bounds),
		                       .visit = pass_cell },
		                     map,
		                     .error = error };
	if (map->gaps.count)
		tile_grid_walk(&layer->grid, &search.walk);
	if (search.found)
		return false;
	return !layer->highest_gid ||
	       level_look(&map->level, layer->highest_gid, 0, &(struct tile_look){ 0 }) ||
	       error_set(error,
	                 "layer \"%s\": no tile set has tile %u; was its picture made smaller?",
	                 layer->path, layer->highest_gid);
}

const json_t *map_object_value(const struct loaded_map *map, const json_t *object, const char *key)
{
	const json_t *own = json_object_get(object, key);
	const char *path = own ? NULL : json_string_value(json_object_get(object, "template"));
	return path ? json_object_get(json_object_get(map->templates, path), key) : own;
}

static double number_of(const struct loaded_map *map, const json_t *object, const char *key)
{
	return json_number_value(map_object_value(map, object, key));
}

static bool add_object(struct loaded_map *map, size_t layer, const json_t *json,
                       struct error *error)
{
	const json_t *opacity = map_object_value(map, json, "opacity");
	struct tile_object object = {
		.cell = (uint32_t)json_integer_value(map_object_value(map, json, "gid")),
		.position = { number_of(map, json, "x"), number_of(map, json, "y") },
		.size = { number_of(map, json, "width"), number_of(map, json, "height") },
		.rotation = number_of(map, json, "rotation"),
		.opacity = opacity ? json_number_value(opacity) : 1,
	};
	if (!check_gaps(map, object.cell, error))
		return false;
	if (!json_is_false(map_object_value(map, json, "visible")))
		level_add_object(&map->level, layer, &object);
	return true;
}

/* Once all the files are in. */
static bool complete(struct transaction *transaction, struct loaded_map *map)
{
	for (size_t i = 0; i < map->file->map.layers.count; i++) {
		const json_t *objects = json_array_get(map->file->drawn, i);
		size_t count = json_array_size(objects);
		if (!check_cells(map, &map->file->map.layers.items[i], &transaction->error) ||
		    (count && !quota_has_memory(transaction, count * sizeof(struct level_object))))
			return false;
		array_reserve(&map->level.layers[i].objects, count);
		for (size_t j = 0; j < count; j++)
			if (!add_object(map, i, json_array_get(objects, j), &transaction->error))
				return false;
	}
	level_measure(&map->level);
	return true;
}

static void destroy(struct resource *resource)
{
	struct loaded_map *map = (struct loaded_map *)resource;
	level_finish(&map->level);
	array_finish(&map->tilesets);
	array_for_each(gap, &map->gaps)
		free(gap->cause);
	array_finish(&map->gaps);
	json_decref(map->templates);
	array_for_each(held, &map->held)
		resource_unref(*held);
	array_finish(&map->held);
	free(map);
}

static struct loaded_map *create(struct resource *file)
{
	struct loaded_map *map = xcalloc(1, sizeof(*map));
	map->level.resource = (struct resource){ .references = 1, .destroy = destroy };
	map->file = (const struct map_file *)file;
	map->templates = json_object();
	*array_push(&map->held) = resource_ref(file);
	level_init(&map->level, &map->file->map);
	return map;
}

bool map_load(struct transaction *transaction, struct file_value *file)
{
	struct file_set *files = &transaction->files;
	struct error *error = &transaction->error;
	if (!build_read_file(transaction, ASSET_MAP, file))
		return false;
	/* The set of files still holds it. */
	struct resource *content = file->content;
	resource_unref(content);
	file->content = NULL;
	if (!content)
		return true;
	if (!quota_has_memory(transaction, MEMORY_UNKNOWN))
		return false;

	struct loaded_map *map = create(content);
	struct assembly assembly = { .transaction = transaction, .path = file->path, .map = map };
	bool ok = gather(&assembly) && (files->loading || complete(transaction, map));
	array_for_each(use, &assembly.unlisted)
		free(use->path);
	array_finish(&assembly.unlisted);
	if (ok && !files->loading) {
		file->content = &map->level.resource;
		return true;
	}
	destroy(&map->level.resource);
	return ok || error_prefix(error, "%s", file->path);
}

/* An edit is dropped if its tile has gone, or there is no room for it. */
static void copy_chunk_edits(struct level *level, struct tile_grid *grid,
                             const struct tile_chunk *chunk, const struct tile_grid *original)
{
	for (int i = 0; i < CHUNK_SIZE * CHUNK_SIZE; i++) {
		int x = chunk->x * CHUNK_SIZE + i % CHUNK_SIZE;
		int y = chunk->y * CHUNK_SIZE + i / CHUNK_SIZE;
		uint32_t cell = chunk->cells[i];
		if (cell != tile_grid_get(original, x, y) &&
		    (!cell || level_look(level, cell, 0, &(struct tile_look){ 0 })))
			tile_grid_set(grid, x, y, cell, &level->spare_chunks,
			              &(struct tile_edit){ 0 });
	}
}

void map_copy_edits(struct resource *to, const struct resource *from)
{
	struct level *level = level_from_resource(to);
	const struct level *old = (const struct level *)from;
	if (!level || !old || !tile_layouts_agree(&level->map->layout, &old->map->layout))
		return;
	for (size_t i = 0; i < old->map->layers.count; i++) {
		const struct map_layer *layer = &old->map->layers.items[i];
		/* Two layers may have one name. */
		bool has_stayed = i < level->map->layers.count &&
		                  strcmp(level->map->layers.items[i].path, layer->path) == 0;
		int index = has_stayed ? (int)i
		                       : tile_map_find_layer(level->map, layer->path,
		                                             &(struct error){ 0 });
		if (index < 0 || level->map->layers.items[index].kind != LAYER_TILES)
			continue;
		array_for_each(chunk, &old->layers[i].grid.chunks)
			if (!chunk->borrowed)
				copy_chunk_edits(level, &level->layers[index].grid, chunk,
				                 &layer->grid);
	}
}

void map_report(const struct object *object, json_t *json)
{
	if (object->type != &tilemap_type.base)
		return;
	const struct loaded_map *map =
		(const struct loaded_map *)((const struct tilemap *)object)->map.content;
	json_object_set(json, "background", map ? map->file->background : json_null());
	json_object_set(json, "contents", map ? map->file->contents : json_null());
}
