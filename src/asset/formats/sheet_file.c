/* Reads the JSON atlases of Aseprite and TexturePacker, which share one layout. */
#include <string.h>

#include "asset/decoder.h"
#include "asset/formats/document.h"
#include "base/alloc.h"
#include "base/suggest.h"
#include "draw/sheet.h"

#define MAX_TAGS 4096
#define MAX_POSITION 65535
#define MAX_UNPACKED_PIXELS (32 << 20)

struct reader {
	struct sheet *sheet;
	struct error *error;
	const json_t *place; /* what is being read, for the line of an error */
	int64_t unpacked_pixels;
};

/* Aseprite writes some numbers as texts. */
static bool read_int(struct reader *reader, const json_t *object, const char *key, int min, int max,
                     int *result)
{
	const json_t *json = json_object_get(object, key);
	const char *text = json_string_value(json);
	char *end = NULL;
	double number = text ? (double)strtol(text, &end, 10) : json_number_value(json);
	bool is_number = text ? *text && !*end : json_is_number(json);
	if (!is_number || number < min || number > max)
		return error_set(reader->error, "\"%s\" must be a number from %d to %d", key, min,
		                 max);
	*result = (int)lround(number);
	return true;
}

static bool read_pair(struct reader *reader, const json_t *frame, const char *key, bool is_size,
                      int min, struct box *box)
{
	const json_t *json = json_object_get(frame, key);
	if (!json_is_object(json))
		return error_set(reader->error, "\"%s\" must be an object", key);
	return (read_int(reader, json, is_size ? "w" : "x", min, MAX_POSITION,
	                 is_size ? &box->width : &box->x) &&
	        read_int(reader, json, is_size ? "h" : "y", min, MAX_POSITION,
	                 is_size ? &box->height : &box->y)) ||
	       error_prefix(reader->error, "%s", key);
}

static bool check_unpacked_size(struct reader *reader, const struct sheet_frame *frame)
{
	if (MAX(frame->whole.width, frame->whole.height) > MAX_PIECE_SIZE)
		return error_set(reader->error,
		                 "a trimmed or rotated frame may be at most %d pixels a side",
		                 MAX_PIECE_SIZE);
	reader->unpacked_pixels += (int64_t)frame->whole.width * frame->whole.height;
	return reader->unpacked_pixels <= MAX_UNPACKED_PIXELS ||
	       error_set(reader->error,
	                 "the trimmed and rotated frames come to over %d megapixels at their "
	                 "source size; split the atlas",
	                 MAX_UNPACKED_PIXELS >> 20);
}

static bool read_frame(struct reader *reader, const json_t *json, struct sheet_frame *frame)
{
	bool trimmed = !json_is_false(json_object_get(json, "trimmed")) &&
	               json_object_get(json, "spriteSourceSize");
	struct box *packed = &frame->packed;
	if (!read_pair(reader, json, "frame", false, 0, packed) ||
	    !read_pair(reader, json, "frame", true, trimmed ? 0 : 1, packed))
		return false;
	frame->whole = (struct box){ 0, 0, packed->width, packed->height };
	frame->rotated = json_is_true(json_object_get(json, "rotated"));
	if (frame->rotated)
		*packed = (struct box){ packed->x, packed->y, packed->height, packed->width };
	if (trimmed &&
	    (!read_pair(reader, json, "spriteSourceSize", false, -MAX_POSITION, &frame->whole) ||
	     !read_pair(reader, json, "sourceSize", true, 1, &frame->whole)))
		return false;

	int ms = 0;
	if (json_object_get(json, "duration") &&
	    !read_int(reader, json, "duration", 0, MAX_FRAME_MS, &ms))
		return false;
	frame->duration = ms * NS_PER_MS;
	if (!sheet_frame_is_plain(frame))
		return check_unpacked_size(reader, frame);
	reader->sheet->has_plain_frame = true;
	return true;
}

static bool add_frame(struct reader *reader, size_t index, const char *name, const json_t *json)
{
	struct sheet_frame *frame = &reader->sheet->frames[index];
	frame->name = name && *name ? xstrdup(name) : xasprintf("%zu", index);
	if (sheet_find_frame(reader->sheet, frame->name) < 0)
		table_put(&reader->sheet->frames_by_name, frame->name, frame);
	reader->place = json;
	return read_frame(reader, json, frame) ||
	       error_prefix(reader->error, "frame \"%s\"", frame->name);
}

static bool read_frames(struct reader *reader, json_t *frames)
{
	size_t index;
	const char *name;
	json_t *json;
	json_array_foreach(frames, index, json)
		if (!add_frame(reader, index, json_string_value(json_object_get(json, "filename")),
		               json))
			return false;
	json_object_foreach(frames, name, json)
		if (!add_frame(reader, index++, name, json))
			return false;
	return true;
}

static bool read_direction(struct reader *reader, const json_t *json, struct sheet_tag *tag)
{
	const char *name = json_string_value(json);
	for (int i = 0; name && play_direction_names[i]; i++) {
		if (strcmp(name, play_direction_names[i]) == 0) {
			tag->direction = (enum play_direction)i;
			return true;
		}
	}
	return !json || error_set(reader->error, "\"direction\" must be forward, reverse, pingpong "
	                                         "or pingpong_reverse");
}

static bool read_range(struct reader *reader, const json_t *json, struct sheet_tag *tag)
{
	int last = reader->sheet->frame_count - 1;
	if (!read_int(reader, json, "from", 0, last, &tag->first) ||
	    !read_int(reader, json, "to", tag->first, last, &last))
		return false;
	tag->count = last - tag->first + 1;
	return read_direction(reader, json_object_get(json, "direction"), tag) &&
	       (!json_object_get(json, "repeat") ||
	        read_int(reader, json, "repeat", 0, MAX_PLAYS, &tag->plays));
}

static bool read_list(struct reader *reader, const json_t *json, struct sheet_tag *tag)
{
	size_t count = json_array_size(json);
	if (count == 0 || count > MAX_SHEET_FRAMES)
		return error_set(reader->error, "must be a list of 1 to %d frames' names",
		                 MAX_SHEET_FRAMES);
	tag->count = (int)count;
	tag->list = xcalloc(count, sizeof(*tag->list));
	for (size_t i = 0; i < count; i++) {
		const char *name = json_string_value(json_array_get(json, i));
		if (!name)
			return error_set(reader->error, "item %zu must be a frame's name", i);
		tag->list[i] = sheet_find_frame(reader->sheet, name);
		if (tag->list[i] >= 0)
			continue;
		struct suggestion suggestion = { .typed = name };
		for (int frame = 0; frame < reader->sheet->frame_count; frame++)
			suggestion_offer(&suggestion, reader->sheet->frames[frame].name);
		error_format(reader->error, "no frame \"%s\"", name);
		suggestion_append(&suggestion, reader->error);
		return false;
	}
	return true;
}

static bool add_tag(struct reader *reader, size_t index, const char *name, const json_t *json,
                    bool (*read)(struct reader *, const json_t *, struct sheet_tag *))
{
	reader->place = json;
	if (!name)
		return error_set(reader->error, "frameTags[%zu] has no \"name\"", index);
	struct sheet_tag *tag = &reader->sheet->tags[index];
	tag->name = xstrdup(name);
	if (!table_get(&reader->sheet->tags_by_name, name))
		table_put(&reader->sheet->tags_by_name, tag->name, tag);
	return read(reader, json, tag) || error_prefix(reader->error, "animation \"%s\"", name);
}

static bool read_tags(struct reader *reader, json_t *ranges, json_t *lists)
{
	size_t index;
	const char *name;
	json_t *json;
	json_array_foreach(ranges, index, json)
		if (!add_tag(reader, index, json_string_value(json_object_get(json, "name")), json,
		             read_range))
			return false;
	json_object_foreach(lists, name, json)
		if (!add_tag(reader, index++, name, json, read_list))
			return false;
	return true;
}

static bool read_sheet(struct reader *reader, json_t *root)
{
	json_t *frames = json_object_get(root, "frames"), *meta = json_object_get(root, "meta");
	json_t *ranges = json_object_get(meta, "frameTags");
	json_t *lists = json_object_get(root, "animations");
	const char *image = json_string_value(json_object_get(meta, "image"));
	size_t frame_count = json_array_size(frames) + json_object_size(frames);
	size_t tag_count = json_array_size(ranges) + json_object_size(lists);
	if (frame_count == 0)
		return error_set(reader->error, "it has no \"frames\"; export the atlas as JSON "
		                                "(hash or array) from Aseprite or TexturePacker");
	if (frame_count > MAX_SHEET_FRAMES || tag_count > MAX_TAGS)
		return error_set(reader->error,
		                 "an atlas may have at most %d frames and %d animations",
		                 MAX_SHEET_FRAMES, MAX_TAGS);
	if (!image || !*image)
		return error_set(reader->error, "\"meta\" names no \"image\"; export the picture "
		                                "together with the JSON");

	reader->sheet = sheet_create((int)frame_count, (int)tag_count);
	reader->sheet->image_path = xstrdup(image);
	return read_frames(reader, frames) && read_tags(reader, ranges, lists);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct resource *content = document_decoder.decode(input, error);
	if (!content)
		return NULL;
	const struct document *document = document_from_resource(content);
	struct reader reader = { .error = error };
	if (read_sheet(&reader, document->root)) {
		reader.sheet->resource.bytes = sizeof(struct sheet) + document->length;
		reader.sheet->unpacked_bytes = 4 * (size_t)reader.unpacked_pixels;
	} else {
		if (json_is_object(reader.place) || json_is_array(reader.place))
			*input->error_line = document_line(document, reader.place, NULL);
		resource_unref((struct resource *)reader.sheet);
		reader.sheet = NULL;
	}
	resource_unref(content);
	return (struct resource *)reader.sheet;
}

const struct asset_decoder sheet_decoder = { .decode = decode };
