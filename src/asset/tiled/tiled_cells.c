/* The cells of a tile layer, in each of Tiled's encodings. */
#include <ctype.h>
#include <endian.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "asset/tiled/tiled_reader.h"
#include "base/base64.h"

#define SPACE " \t\r\n"
#define MAX_LAYER_CELLS ((size_t)16 << 20)
#define MAX_MAP_CELLS ((size_t)64 << 20)

/* A whole layer, or one chunk of an infinite one. */
struct block {
	uint32_t *cells;
	size_t count;
};

static bool too_long(const struct block *block, struct error *error)
{
	return error_set(error, "the data has more than the %zu cells that its size calls for",
	                 block->count);
}

static bool check_count(const struct block *block, size_t found, struct error *error)
{
	return found == block->count ||
	       error_set(error, "the data has %zu cells, and its size calls for %zu", found,
	                 block->count);
}

/* Moves `*text` past the number and the space after it. */
static bool scan_cell(const char **text, uint32_t *cell)
{
	char *end;
	unsigned long long number = strtoull(*text, &end, 10);
	bool ok = isdigit((unsigned char)**text) && number <= UINT32_MAX;
	*cell = (uint32_t)number;
	*text = end + strspn(end, SPACE);
	return ok;
}

static bool not_a_cell(size_t index, struct error *error)
{
	return error_set(error, "cell %zu of the data is not a tile's number", index + 1);
}

static bool read_list(struct block *block, const json_t *list, struct error *error)
{
	if (!check_count(block, json_array_size(list), error))
		return false;
	for (size_t i = 0; i < block->count; i++) {
		const json_t *item = json_array_get(list, i);
		const char *text = json_string_value(item);
		double number = json_is_number(item) ? json_number_value(item) : -1;
		if (number >= 0 && number <= UINT32_MAX && number == floor(number))
			block->cells[i] = (uint32_t)number;
		else if (!text || !scan_cell(&text, &block->cells[i]) || *text)
			return not_a_cell(i, error);
	}
	return true;
}

static bool read_csv(struct block *block, const char *text, struct error *error)
{
	size_t count = 0;
	for (; *(text += strspn(text, SPACE)); count++) {
		if (count == block->count)
			return too_long(block, error);
		if (!scan_cell(&text, &block->cells[count]))
			return not_a_cell(count, error);
		text += *text == ',';
	}
	return check_count(block, count, error);
}

/* As asset_inflate. */
static ssize_t unpack_zstd(void *to, size_t room, const void *from, size_t size)
{
	size = ZSTD_decompress(to, room, from, size);
	if (!ZSTD_isError(size))
		return (ssize_t)size;
	return ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall ? (ssize_t)room + 1 : -1;
}

/* Never writes past the block, however much the data claims. */
static bool unpack(struct block *block, const char *compression, const uint8_t *bytes, size_t size,
                   struct error *error)
{
	size_t room = block->count * sizeof(uint32_t);
	ssize_t length = (ssize_t)size;
	if (!*compression)
		memcpy(block->cells, bytes, MIN(size, room));
	else if (strcmp(compression, "zlib") == 0 || strcmp(compression, "gzip") == 0)
		length = asset_inflate(block->cells, room, bytes, size);
	else if (strcmp(compression, "zstd") == 0)
		length = unpack_zstd(block->cells, room, bytes, size);
	else
		return error_set(error, "no compression \"%s\"; use zlib, gzip or zstd",
		                 compression);
	if (length < 0)
		return error_set(error, "the compressed data is damaged or cut short");
	return (size_t)length > room ? too_long(block, error)
	                             : check_count(block, (size_t)length / sizeof(uint32_t), error);
}

static bool read_base64(struct block *block, const char *text, const char *compression,
                        struct error *error)
{
	size_t size;
	uint8_t *bytes = base64_decode(text, strlen(text), &size);
	if (!bytes)
		return error_set(error, "the data is not base64");
	bool ok = unpack(block, compression, bytes, size, error);
	free(bytes);
	for (size_t i = 0; ok && i < block->count; i++)
		block->cells[i] = le32toh(block->cells[i]);
	return ok;
}

static bool read_data(struct tiled_reader *reader, const json_t *layer, const json_t *data,
                      struct block *block, struct error *error)
{
	const char *encoding = tiled_text(reader, layer, "encoding", "csv");
	const char *text = json_string_value(data);
	if (!text)
		return read_list(block, data, error);
	if (strcmp(encoding, "csv") == 0)
		return read_csv(block, text, error);
	if (strcmp(encoding, "base64") == 0)
		return read_base64(block, text, tiled_text(reader, layer, "compression", ""),
		                   error);
	return error_set(error, "no encoding \"%s\"; use csv or base64", encoding);
}

static bool store(const uint32_t *cells, struct box area, struct tile_map *map,
                  struct map_layer *layer, struct memory_claim *claim, struct error *error)
{
	for (int y = area.y; y < area.y + area.height; y++) {
		for (int x = area.x; x < area.x + area.width; x++, cells++) {
			if (!(*cells & CELL_GID))
				continue;
			int spare = map->spare_chunks;
			struct tile_slot slot = tile_layout_slot(&map->layout, x, y);
			uint32_t *cell =
				tile_grid_cell(&layer->grid, slot.x, slot.y, &map->spare_chunks);
			if (!cell)
				return error_set(
					error, "a map may have tiles in at most %d blocks of %dx%d",
					MAX_MAP_CHUNKS, CHUNK_SIZE, CHUNK_SIZE);
			if (map->spare_chunks < spare &&
			    !memory_reserve(claim, sizeof(*cell) * CHUNK_SIZE * CHUNK_SIZE, error))
				return false;
			*cell = *cells;
			layer->highest_gid = MAX(layer->highest_gid, *cells & CELL_GID);
		}
	}
	return true;
}

/* Each is freed before the next is read. */
static bool reserve_block(struct tiled_reader *reader, size_t count, struct error *error)
{
	size_t more = count - MIN(count, reader->largest_block);
	reader->largest_block += more;
	return memory_reserve(reader->input->claim, more * sizeof(uint32_t), error);
}

static void read_block(struct tiled_reader *reader, const json_t *json, const json_t *part,
                       struct tile_map *map, struct map_layer *layer)
{
	const int most = MAX_TILED_COORDINATE;
	struct box area;
	area.x = tiled_integer(reader, part, "x", 0, -most, most);
	area.y = tiled_integer(reader, part, "y", 0, -most, most);
	area.width = tiled_integer(reader, part, "width", map->layout.columns, 0, most);
	area.height = tiled_integer(reader, part, "height", map->layout.rows, 0, most);
	uint64_t count = (uint64_t)area.width * (uint64_t)area.height;
	if (count > MAX_LAYER_CELLS || (reader->cells_read += count) > MAX_MAP_CELLS)
		tiled_fail(reader, part, "width",
		           "%dx%d is too large: a layer may have %zu cells, and a map %zu",
		           area.width, area.height, MAX_LAYER_CELLS, MAX_MAP_CELLS);
	struct error error;
	if (!reader->failed && !reserve_block(reader, (size_t)count, &error))
		tiled_fail(reader, part, "data", "%s", error.message);
	if (reader->failed)
		return;

	struct block block = { xcalloc((size_t)count + 1, sizeof(uint32_t)), (size_t)count };
	if (!read_data(reader, json, json_object_get(part, "data"), &block, &error) ||
	    !store(block.cells, area, map, layer, reader->input->claim, &error))
		tiled_fail(reader, part, "data", "%s", error.message);
	free(block.cells);
}

void tiled_read_cells(struct tiled_reader *reader, const json_t *json, struct tile_map *map,
                      struct map_layer *layer)
{
	const json_t *chunks = tiled_list(reader, json, "chunks", SIZE_MAX);
	if (!chunks && !map->infinite)
		read_block(reader, json, json, map, layer);
	for (size_t i = 0; i < json_array_size(chunks) && !reader->failed; i++)
		read_block(reader, json, json_array_get(chunks, i), map, layer);
}
