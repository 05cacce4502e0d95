#include "builder/maps.h"

#include <string.h>

#include "base/path.h"
#include "builder/gpu.h"
#include "builder/quota.h"
#include "builder/source.h"
#include "scene/nodes/tilemap.h"

#define MAX_MAP_FILES 4096

struct assembly {
	struct transaction *transaction;
	const char *path; /* of the map */
	struct loaded_map *map;
	int file_count;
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
	for (size_t i = 0; i < size; i += sizeof(key))
		if (memcmp(image->pixels + i, &key, sizeof(key)) != 0)
			memcpy(copy->pixels + i, image->pixels + i, sizeof(key));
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

static bool add_tileset(struct assembly *assembly, const struct tileset_use *use)
{
	struct resource *content = (struct resource *)use->embedded;
	if (use->path && !fetch(assembly, ASSET_TILESET, assembly->path, use->path, &content))
		return false;
	if (!content)
		return true;

	const struct tileset_file *file = (const struct tileset_file *)content;
	const struct tileset *set = &file->set;
	struct image **images = xcalloc(set->pictures.count + 1, sizeof(struct image *));
	*array_push(&assembly->map->tilesets) = file;
	*array_push(&assembly->map->level.tilesets) =
		(struct level_tileset){ use->first_gid, set, images };
	char *owner = use->path ? path_beside(assembly->path, use->path) : xstrdup(assembly->path);
	bool ok = true;
	for (size_t i = 0; ok && i < set->pictures.count; i++)
		ok = fetch_image(assembly, owner, &set->pictures.items[i], &images[i]);
	free(owner);
	return ok || error_prefix(&assembly->transaction->error, "tile set \"%s\"", file->name);
}

/* How many bytes two paths share at their ends. */
static size_t shared_ending(const char *a, const char *b)
{
	size_t a_length = strlen(a), b_length = strlen(b), count = 0;
	while (count < MIN(a_length, b_length) &&
	       a[a_length - count - 1] == b[b_length - count - 1])
		count++;
	return count;
}

/* Tiled lists a template's tile set in the map too, but by a path from another folder. */
static const struct tileset_use *find_use(const struct map_file *file, const char *path)
{
	const struct tileset_use *best = NULL;
	array_for_each(use, &file->tilesets)
		if (use->path && strcmp(basename(use->path), basename(path)) == 0 &&
		    (!best || shared_ending(use->path, path) > shared_ending(best->path, path)))
			best = use;
	return best;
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
	const struct tileset_use *use = own->path ? find_use(assembly->map->file, own->path) : NULL;
	if (gid && use)
		json_object_set_new(object, "gid",
		                    json_integer(gid - own->first_gid + use->first_gid));
	else
		json_object_del(object, "gid");
	return true;
}

static bool gather(struct assembly *assembly)
{
	const struct map_file *file = assembly->map->file;
	array_for_each(use, &file->tilesets)
		if (!add_tileset(assembly, use))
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
	return true;
}

static bool check_gids(const struct level *level, struct error *error)
{
	struct tile_look look;
	array_for_each(layer, &level->map->layers)
		if (layer->highest_gid && !level_look(level, layer->highest_gid, 0, &look))
			return error_set(error,
			                 "layer \"%s\": no tile set has tile %u; was its picture "
			                 "made smaller?",
			                 layer->path, layer->highest_gid);
	return true;
}

static void destroy(struct resource *resource)
{
	struct loaded_map *map = (struct loaded_map *)resource;
	level_finish(&map->level);
	array_finish(&map->tilesets);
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
	bool ok = gather(&assembly) && (files->loading || check_gids(&map->level, error));
	if (ok && !files->loading) {
		level_measure(&map->level);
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
	for (size_t i = 0; level && old && i < old->map->layers.count; i++) {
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
