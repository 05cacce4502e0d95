/* Tile sets, in a file of their own or in a map. */
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "asset/tiled/tiled_reader.h"

#define MAX_TILES 65536 /* that have an entry */
#define MAX_FRAMES 4096

static void read_frames(struct tiled_reader *reader, const json_t *json, struct tile *tile)
{
	const json_t *frames = tiled_list(reader, json, "animation", MAX_FRAMES);
	int64_t end = 0;
	for (size_t i = 0; i < json_array_size(frames); i++) {
		const json_t *frame = json_array_get(frames, i);
		int id = tiled_integer(reader, frame, "tileid", NAN, 0, CELL_GID);
		end += tiled_integer(reader, frame, "duration", NAN, 0, INT_MAX) * NS_PER_MS;
		*array_push(&tile->frames) = (struct tile_frame){ id, end };
	}
}

static void read_details(struct tiled_reader *reader, const json_t *json, int id, json_t *tiles)
{
	const char *class = tiled_text(reader, json, "class", tiled_text(reader, json, "type", ""));
	if (!*class && !json_object_get(json, "properties"))
		return;
	char key[16];
	snprintf(key, sizeof(key), "%d", id);
	json_object_set_new(tiles, key,
	                    json_pack("{ss so}", "class", class, "properties",
	                              tiled_read_properties(reader, json)));
}

static void read_tile(struct tiled_reader *reader, const json_t *json, struct tileset_file *file)
{
	struct tileset *set = &file->set;
	struct tile tile = { tiled_integer(reader, json, "id", NAN, 0, CELL_GID), .picture = -1 };
	struct map_picture picture = tiled_picture(reader, json);
	if (picture.path) {
		tile.picture = (int)set->pictures.count;
		*array_push(&set->pictures) = picture;
		tile.part = (struct rect){ tiled_coordinate(reader, json, "x"),
			                   tiled_coordinate(reader, json, "y"),
			                   tiled_coordinate(reader, json, "width"),
			                   tiled_coordinate(reader, json, "height") };
	}
	read_frames(reader, json, &tile);
	read_details(reader, json, tile.id, file->tiles);
	if (picture.path || tile.frames.count)
		*array_push(&set->tiles) = tile;
}

static int compare_tiles(const void *a, const void *b)
{
	return ((const struct tile *)a)->id - ((const struct tile *)b)->id;
}

static struct vec2 read_object_anchor(struct tiled_reader *reader, const json_t *json)
{
	static const char *const names[] = { "unspecified", "topleft",     "top",   "topright",
		                             "left",        "center",      "right", "bottomleft",
		                             "bottom",      "bottomright", NULL };
	int index = tiled_choice(reader, json, "objectalignment", names);
	div_t place = div(index - 1, 3);
	return index ? (struct vec2){ place.rem / 2.0, place.quot / 2.0 }
	             : (struct vec2){ NAN, NAN };
}

static void read_layout(struct tiled_reader *reader, const json_t *json, struct tileset *set)
{
	struct map_picture sheet = tiled_picture(reader, json);
	set->has_sheet = sheet.path;
	if (sheet.path) {
		*array_push(&set->pictures) = sheet;
		set->tile_width = tiled_integer(reader, json, "tilewidth", NAN, 1, MAX_TILE_SIZE);
		set->tile_height = tiled_integer(reader, json, "tileheight", NAN, 1, MAX_TILE_SIZE);
		set->margin = tiled_integer(reader, json, "margin", 0, 0, MAX_TILE_SIZE);
		set->spacing = tiled_integer(reader, json, "spacing", 0, 0, MAX_TILE_SIZE);
	} else if (json_object_get(json, "image")) {
		tiled_fail(reader, json, "image", "the tile set's image must be a file of its own");
	}
	const json_t *offset = json_object_get(json, "tileoffset");
	set->offset.x = tiled_coordinate(reader, offset, "x");
	set->offset.y = tiled_coordinate(reader, offset, "y");
	set->object_anchor = read_object_anchor(reader, json);
	set->fits_grid = strcmp(tiled_text(reader, json, "tilerendersize", ""), "grid") == 0;
	set->keeps_shape =
		strcmp(tiled_text(reader, json, "fillmode", ""), "preserve-aspect-fit") == 0;
}

static void destroy(struct resource *resource)
{
	struct tileset_file *file = (struct tileset_file *)resource;
	tileset_finish(&file->set);
	free(file->name);
	json_decref(file->tiles);
	free(file);
}

static struct resource *read_tileset(struct tiled_reader *reader, const json_t *json)
{
	struct tileset_file *file = xcalloc(1, sizeof(*file));
	file->resource = (struct resource){ .references = 1, .destroy = destroy };
	file->name = xstrdup(tiled_text(reader, json, "name", ""));
	file->tiles = json_object();
	read_layout(reader, json, &file->set);
	const json_t *tiles = tiled_list(reader, json, "tiles", MAX_TILES);
	for (size_t i = 0; i < json_array_size(tiles); i++)
		read_tile(reader, json_array_get(tiles, i), file);
	if (file->set.tiles.count)
		qsort(file->set.tiles.items, file->set.tiles.count, sizeof(struct tile),
		      compare_tiles);
	return &file->resource;
}

struct tileset_use tiled_read_tileset_use(struct tiled_reader *reader, const json_t *json)
{
	struct tileset_use use = {
		.first_gid = (uint32_t)tiled_integer(reader, json, "firstgid", NAN, 1, CELL_GID),
	};
	const char *path = tiled_text(reader, json, "source", NULL);
	if (path)
		use.path = xstrdup(path);
	else
		use.embedded = (struct tileset_file *)read_tileset(reader, json);
	return use;
}

void tileset_use_finish(struct tileset_use *use)
{
	free(use->path);
	resource_unref((struct resource *)use->embedded);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	return tiled_decode(input, "tileset", read_tileset, error);
}

const struct asset_decoder tileset_decoder = { .decode = decode, .never_cached = true };
