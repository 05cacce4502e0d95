/* Reads the JSON atlases of Aseprite and TexturePacker, which share one layout. */
#include <string.h>

#include "asset/decoder.h"
#include "asset/formats/document.h"
#include "base/alloc.h"
#include "draw/sheet.h"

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

static bool read_box(struct reader *reader, const json_t *json, const char *key, int least_position,
                     int least_size, struct box *box)
{
	return read_pair(reader, json, key, false, least_position, box) &&
	       read_pair(reader, json, key, true, least_size, box);
}

/* Notes what it takes to draw the frame. */
static bool count_frame(struct reader *reader, const struct sheet_frame *frame)
{
	if (sheet_frame_is_plain(frame)) {
		reader->sheet->pages.items[frame->page].has_plain_frame = true;
		return true;
	}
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
	if (!read_box(reader, json, "frame", 0, trimmed ? 0 : 1, packed))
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
	return count_frame(reader, frame);
}

static bool add_frame(struct reader *reader, const char *name, const json_t *json)
{
	struct sheet *sheet = reader->sheet;
	char *own_name = name && *name ? xstrdup(name) : xasprintf("%d", sheet->frame_count);
	struct sheet_frame *frame = sheet_add_frame(
		sheet, &(struct sheet_frame){ own_name, .page = (int)sheet->pages.count - 1 });
	free(own_name);
	reader->place = json;
	return read_frame(reader, json, frame) ||
	       error_prefix(reader->error, "frame \"%s\"", frame->name);
}

static bool read_page(struct reader *reader, json_t *frames, const json_t *image)
{
	*array_push(&reader->sheet->pages) = (struct sheet_page){
		.image_path = json_string_length(image) ? xstrdup(json_string_value(image)) : NULL
	};
	size_t index;
	const char *name;
	json_t *json;
	json_array_foreach(frames, index, json)
		if (!add_frame(reader, json_string_value(json_object_get(json, "filename")), json))
			return false;
	json_object_foreach(frames, name, json)
		if (!add_frame(reader, name, json))
			return false;
	return true;
}

/* TexturePacker's form for Phaser has all the pages in one file. */
static bool read_textures(struct reader *reader, const json_t *textures)
{
	for (size_t i = 0; i < json_array_size(textures); i++) {
		const json_t *texture = json_array_get(textures, i);
		const json_t *image = json_object_get(texture, "image");
		reader->place = texture;
		if (json_array_size(textures) > 1 && !json_string_length(image))
			return error_set(reader->error, "textures[%zu] names no \"image\"", i);
		if (!read_page(reader, json_object_get(texture, "frames"), image))
			return false;
	}
	return true;
}

/* Its form for PixiJS has a file for each page. */
static bool read_related(struct reader *reader, const json_t *paths)
{
	reader->place = paths;
	for (size_t i = 0; i < json_array_size(paths); i++) {
		const char *path = json_string_value(json_array_get(paths, i));
		if (!path || !*path)
			return error_set(reader->error,
			                 "\"related_multi_packs\" must be a list of files' names");
		*array_push(&reader->sheet->related) = xstrdup(path);
	}
	return true;
}

/* `bounds` are in the frame as it is shown, so upright and untrimmed. */
static struct sheet_frame cut_slice(struct sheet_frame frame, struct box bounds)
{
	struct box part = { frame.packed.x + bounds.x - frame.whole.x,
		            frame.packed.y + bounds.y - frame.whole.y, bounds.width,
		            bounds.height };
	if (!frame.rotated && box_equal(box_intersect(part, frame.packed), part)) {
		frame.packed = part;
		frame.whole = (struct box){ 0, 0, bounds.width, bounds.height };
	} else {
		frame.whole = (struct box){ frame.whole.x - bounds.x, frame.whole.y - bounds.y,
			                    bounds.width, bounds.height };
	}
	return frame;
}

static bool read_center(struct reader *reader, const json_t *key, struct sheet_frame *slice)
{
	struct box center, whole = { 0, 0, slice->whole.width, slice->whole.height };
	if (!json_object_get(key, "center"))
		return true;
	if (!read_box(reader, key, "center", -MAX_POSITION, -MAX_POSITION, &center))
		return false;
	center = box_intersect(center, whole);
	slice->is_panel = center.width > 0 && center.height > 0;
	slice->borders[0] = center.x;
	slice->borders[1] = center.y;
	slice->borders[2] = whole.width - center.x - center.width;
	slice->borders[3] = whole.height - center.y - center.height;
	return true;
}

/* A slice can move from frame to frame, and has no size while hidden. This takes its first. */
static bool read_slice(struct reader *reader, const char *name, const json_t *keys)
{
	struct sheet *sheet = reader->sheet;
	for (size_t i = 0; i < json_array_size(keys); i++) {
		const json_t *key = json_array_get(keys, i);
		struct box bounds;
		int index;
		if (!read_int(reader, key, "frame", 0, MAX_POSITION, &index) ||
		    !read_box(reader, key, "bounds", -MAX_POSITION, 0, &bounds))
			return false;
		if (bounds.width == 0 || bounds.height == 0)
			continue;
		/* An export of only some frames still has all the slices. */
		struct sheet_frame slice =
			cut_slice(sheet->frames[MIN(index, sheet->frame_count - 1)], bounds);
		slice.name = (char *)name;
		return read_center(reader, key, &slice) &&
		       count_frame(reader, sheet_add_slice(sheet, &slice));
	}
	return true;
}

static bool read_slices(struct reader *reader, const json_t *slices)
{
	for (size_t i = 0; i < json_array_size(slices); i++) {
		reader->place = json_array_get(slices, i);
		const char *name = json_string_value(json_object_get(reader->place, "name"));
		if (name && !read_slice(reader, name, json_object_get(reader->place, "keys")))
			return error_prefix(reader->error, "slice \"%s\"", name);
	}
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
	if (reader->sheet->related.count)
		tag->frame_names = xcalloc(count, sizeof(*tag->frame_names));
	else
		tag->list = xcalloc(count, sizeof(*tag->list));
	for (size_t i = 0; i < count; i++) {
		const char *name = json_string_value(json_array_get(json, i));
		if (!name)
			return error_set(reader->error, "item %zu must be a frame's name", i);
		if (tag->frame_names)
			tag->frame_names[i] = xstrdup(name);
		else if ((tag->list[i] = sheet_need_frame(reader->sheet, name, reader->error)) < 0)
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
	struct sheet_tag *tag = sheet_add_tag(reader->sheet, name);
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

static size_t count_frames(const json_t *page)
{
	const json_t *frames = json_object_get(page, "frames");
	return json_array_size(frames) + json_object_size(frames);
}

static bool read_sheet(struct reader *reader, json_t *root)
{
	json_t *meta = json_object_get(root, "meta"), *ranges = json_object_get(meta, "frameTags");
	json_t *lists = json_object_get(root, "animations");
	const json_t *slices = json_object_get(meta, "slices");
	const json_t *related = json_object_get(meta, "related_multi_packs");
	size_t frame_count = count_frames(root);
	const json_t *textures = frame_count ? NULL : json_object_get(root, "textures");
	for (size_t i = 0; i < json_array_size(textures); i++)
		frame_count += count_frames(json_array_get(textures, i));
	if (frame_count == 0)
		return error_set(reader->error, "it has no \"frames\"; export the atlas as JSON "
		                                "(hash or array) from Aseprite or TexturePacker");
	frame_count += json_array_size(slices);
	size_t tag_count = json_array_size(ranges) + json_object_size(lists);
	if (frame_count > MAX_SHEET_FRAMES || tag_count > MAX_TAGS ||
	    json_array_size(textures) + json_array_size(related) > MAX_SHEET_PAGES)
		return error_set(reader->error,
		                 "an atlas may have at most %d frames and slices, %d animations "
		                 "and %d pages",
		                 MAX_SHEET_FRAMES, MAX_TAGS, MAX_SHEET_PAGES);

	reader->sheet = sheet_create(frame_count, tag_count);
	bool ok = textures ? read_textures(reader, textures)
	                   : read_page(reader, json_object_get(root, "frames"),
	                               json_object_get(meta, "image"));
	return ok && read_related(reader, related) && read_tags(reader, ranges, lists) &&
	       read_slices(reader, slices);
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
