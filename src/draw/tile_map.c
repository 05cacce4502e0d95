#include "draw/tile_map.h"

#include <string.h>

#include "base/suggest.h"

void tileset_finish(struct tileset *set)
{
	array_for_each(picture, &set->pictures)
		free(picture->path);
	array_finish(&set->pictures);
	array_for_each(tile, &set->tiles)
		array_finish(&tile->frames);
	array_finish(&set->tiles);
}

void tile_map_finish(struct tile_map *map)
{
	array_for_each(layer, &map->layers) {
		free(layer->path);
		free(layer->picture.path);
		tile_grid_finish(&layer->grid);
	}
	array_finish(&map->layers);
}

static int compare_id(const void *id, const void *tile)
{
	return *(const int *)id - ((const struct tile *)tile)->id;
}

const struct tile *tileset_find(const struct tileset *set, int id)
{
	if (set->tiles.count == 0)
		return NULL;
	return bsearch(&id, set->tiles.items, set->tiles.count, sizeof(struct tile), compare_id);
}

int tile_frame_at(const struct tile *tile, int64_t time, int64_t *until)
{
	const struct tile_frame *frames = tile->frames.items;
	size_t low = 0, high = tile->frames.count - 1;
	int64_t period = frames[high].end;
	*until = 0;
	if (high == 0 || period == 0)
		return frames[0].tile;

	int64_t phase = time % period;
	while (low < high) {
		size_t middle = (low + high) / 2;
		if (frames[middle].end <= phase)
			low = middle + 1;
		else
			high = middle;
	}
	*until = time - phase + frames[low].end;
	return frames[low].tile;
}

bool map_layer_is_called(const struct map_layer *layer, const char *name)
{
	return strcmp(layer->name, name) == 0 || strcmp(layer->path, name) == 0;
}

int tile_map_find_layer(const struct tile_map *map, const char *name, struct error *error)
{
	array_for_each(layer, &map->layers)
		if (strcmp(layer->path, name) == 0)
			return (int)(layer - map->layers.items);
	array_for_each(layer, &map->layers)
		if (strcmp(layer->name, name) == 0)
			return (int)(layer - map->layers.items);

	struct suggestion suggestion = { .typed = name };
	array_for_each(layer, &map->layers)
		suggestion_offer(&suggestion, layer->name);
	error_format(error, "the map has no layer \"%s\"", name);
	suggestion_append(&suggestion, error);
	return -1;
}
