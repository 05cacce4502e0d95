#ifndef ASSET_TILED_TILED_READER_H
#define ASSET_TILED_TILED_READER_H

#include "asset/decoder.h"
#include "asset/formats/document.h"
#include "asset/tiled/tiled.h"

#define MAX_TILED_COORDINATE 10000000
#define MAX_TILE_SIZE 8192
#define MAX_TILED_DEPTH 64

/* Where an object that was made from XML has its line. No attribute can have this name. */
#define XML_LINE_KEY "@line"

/*
 * Reads a file in the shape of Tiled's JSON. XML is turned into that shape first, with its values
 * left as text. After a mistake the getters give their defaults, so few callers need to check.
 */
struct tiled_reader {
	const struct asset_input *input;
	struct error *error;
	bool failed;
	struct document *document; /* NULL for XML */
	size_t cells_read, largest_block;
};

/* `type` is "map", "tileset" or "template". Gives what `read_root` does, or NULL if it fails. */
struct resource *tiled_decode(const struct asset_input *input, const char *type,
                              struct resource *(*read_root)(struct tiled_reader *reader,
                                                            const json_t *root),
                              struct error *error);

/* Reports the first mistake, at the line of `key` in `json`. Returns false. */
bool tiled_fail(struct tiled_reader *reader, const json_t *json, const char *key,
                const char *format, ...) PRINTF_LIKE(4, 5);

/* A `fallback` of NAN makes the key a required one. */
double tiled_number(struct tiled_reader *reader, const json_t *json, const char *key,
                    double fallback, double min, double max);
int tiled_integer(struct tiled_reader *reader, const json_t *json, const char *key, double fallback,
                  int min, int max);
double tiled_coordinate(struct tiled_reader *reader, const json_t *json, const char *key);
bool tiled_flag(struct tiled_reader *reader, const json_t *json, const char *key, bool fallback);
const char *tiled_text(struct tiled_reader *reader, const json_t *json, const char *key,
                       const char *fallback);
/* The index of one of `names`, which end with NULL. The first is the default. */
int tiled_choice(struct tiled_reader *reader, const json_t *json, const char *key,
                 const char *const names[]);
struct color tiled_color(struct tiled_reader *reader, const json_t *json, const char *key,
                         struct color fallback);
/* A list of objects, or NULL. */
json_t *tiled_list(struct tiled_reader *reader, const json_t *json, const char *key, size_t most);
struct map_picture tiled_picture(struct tiled_reader *reader, const json_t *json);

/* The parts of the formats. What they return is the caller's, even after a mistake. */
json_t *tiled_parse_xml(const struct asset_input *input, struct error *error);
json_t *tiled_read_color(struct tiled_reader *reader, const json_t *json, const char *key);
json_t *tiled_read_properties(struct tiled_reader *reader, const json_t *owner);
json_t *tiled_read_object(struct tiled_reader *reader, const json_t *json);
struct tileset_use tiled_read_tileset_use(struct tiled_reader *reader, const json_t *json);
void tiled_read_cells(struct tiled_reader *reader, const json_t *json, struct tile_map *map,
                      struct map_layer *layer);

void tileset_use_finish(struct tileset_use *use);

#endif
