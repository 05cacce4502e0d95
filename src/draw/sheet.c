#include "draw/sheet.h"

#include <string.h>

#include "base/alloc.h"
#include "base/memory.h"
#include "base/suggest.h"

/* Bounds the time that joining takes. */
#define MAX_JOINED_STEPS 65536

const char *const play_direction_names[] = {
	[PLAY_FORWARD] = "forward",
	[PLAY_REVERSE] = "reverse",
	[PLAY_PINGPONG] = "pingpong",
	[PLAY_PINGPONG_REVERSE] = "pingpong_reverse",
	NULL,
};

static int count_all_frames(const struct sheet *sheet)
{
	return sheet->frame_count + sheet->slice_count;
}

static void destroy_sheet(struct resource *resource)
{
	struct sheet *sheet = (struct sheet *)resource;
	for (int i = 0; i < count_all_frames(sheet); i++)
		free(sheet->frames[i].name);
	for (struct sheet_tag *tag = sheet->tags; tag < sheet->tags + sheet->tag_count; tag++) {
		for (int i = 0; tag->frame_names && i < tag->count; i++)
			free(tag->frame_names[i]);
		free(tag->frame_names);
		free(tag->name);
		free(tag->list);
	}
	array_for_each(page, &sheet->pages)
		free(page->image_path);
	array_for_each(path, &sheet->related)
		free(*path);
	array_finish(&sheet->pages);
	array_finish(&sheet->related);
	table_finish(&sheet->frames_by_name);
	table_finish(&sheet->tags_by_name);
	free(sheet->frames);
	free(sheet->tags);
	free(sheet);
}

struct sheet *sheet_create(size_t frame_room, size_t tag_room)
{
	struct sheet *sheet = xcalloc(1, sizeof(*sheet));
	*sheet = (struct sheet){
		.resource = { .references = 1, .destroy = destroy_sheet },
		.frames = xcalloc(frame_room + 1, sizeof(*sheet->frames)),
		.tags = xcalloc(tag_room + 1, sizeof(*sheet->tags)),
	};
	return sheet;
}

static struct sheet_frame *append_frame(struct sheet *sheet, const struct sheet_frame *original,
                                        int *count)
{
	struct sheet_frame *frame = &sheet->frames[count_all_frames(sheet)];
	++*count;
	*frame = *original;
	frame->name = xstrdup(original->name);
	if (!table_get(&sheet->frames_by_name, frame->name))
		table_put(&sheet->frames_by_name, frame->name, frame);
	return frame;
}

struct sheet_frame *sheet_add_frame(struct sheet *sheet, const struct sheet_frame *frame)
{
	return append_frame(sheet, frame, &sheet->frame_count);
}

struct sheet_frame *sheet_add_slice(struct sheet *sheet, const struct sheet_frame *slice)
{
	return append_frame(sheet, slice, &sheet->slice_count);
}

struct sheet_tag *sheet_add_tag(struct sheet *sheet, const char *name)
{
	struct sheet_tag *tag = &sheet->tags[sheet->tag_count++];
	tag->name = xstrdup(name);
	if (!table_get(&sheet->tags_by_name, name))
		table_put(&sheet->tags_by_name, tag->name, tag);
	return tag;
}

int sheet_find_frame(const struct sheet *sheet, const char *name)
{
	const struct sheet_frame *frame = table_get(&sheet->frames_by_name, name);
	return frame ? (int)(frame - sheet->frames) : -1;
}

int sheet_need_frame(const struct sheet *sheet, const char *name, struct error *error)
{
	int index = sheet_find_frame(sheet, name);
	if (index >= 0)
		return index;
	struct suggestion suggestion = { .typed = name };
	for (int i = 0; i < sheet->frame_count; i++)
		suggestion_offer(&suggestion, sheet->frames[i].name);
	error_format(error, "no frame \"%s\"", name);
	suggestion_append(&suggestion, error);
	return -1;
}

static struct sheet *create_joined(const struct sheet_parts *parts, struct error *error)
{
	size_t frames = 0, tags = 0, steps = 0;
	array_for_each(item, &parts->sheets) {
		const struct sheet *part = *item;
		frames += (size_t)count_all_frames(part);
		tags += (size_t)part->tag_count;
		for (int i = 0; i < part->tag_count && steps <= MAX_JOINED_STEPS; i++)
			steps += (size_t)part->tags[i].count;
	}
	if (frames <= MAX_SHEET_FRAMES && tags <= MAX_TAGS && steps <= MAX_JOINED_STEPS)
		return sheet_create(frames, tags);
	error_format(error,
	             "an atlas's files may together have at most %d frames, and %d animations of "
	             "%d steps in all",
	             MAX_SHEET_FRAMES, MAX_TAGS, MAX_JOINED_STEPS);
	return NULL;
}

static void join_frames(struct sheet *joined, const struct sheet_parts *parts, bool takes_slices)
{
	int first_page = 0;
	array_for_each(item, &parts->sheets) {
		const struct sheet *part = *item;
		for (int i = 0; !takes_slices && i < part->frame_count; i++)
			sheet_add_frame(joined, &part->frames[i])->page += first_page;
		for (int i = part->frame_count; takes_slices && i < count_all_frames(part); i++)
			sheet_add_slice(joined, &part->frames[i])->page += first_page;
		first_page += (int)part->pages.count;
	}
}

/* The frames of its own file start at `first`. */
static bool join_tag(struct sheet *joined, const struct sheet_tag *own, int first,
                     struct error *error)
{
	struct sheet_tag *tag = sheet_add_tag(joined, own->name);
	tag->count = own->count;
	tag->direction = own->direction;
	tag->plays = own->plays;
	tag->list = xcalloc((size_t)own->count, sizeof(*tag->list));
	for (int i = 0; i < own->count; i++) {
		tag->list[i] = own->frame_names
		                       ? sheet_need_frame(joined, own->frame_names[i], error)
		                       : first + (own->list ? own->list[i] : own->first + i);
		if (tag->list[i] < 0)
			return error_prefix(error, "animation \"%s\"", own->name);
	}
	return true;
}

/* Gives a new reference to a sheet with the frames and tags of all the parts. */
static struct sheet *join(const struct sheet_parts *parts, struct error *error)
{
	if (parts->sheets.items[0]->related.count == 0)
		return (struct sheet *)resource_ref(&parts->sheets.items[0]->resource);
	struct sheet *joined = create_joined(parts, error);
	if (!joined)
		return NULL;
	join_frames(joined, parts, false);
	join_frames(joined, parts, true);
	int first = 0;
	array_for_each(part, &parts->sheets) {
		for (int i = 0; i < (*part)->tag_count; i++) {
			if (!join_tag(joined, &(*part)->tags[i], first, error)) {
				resource_unref(&joined->resource);
				return NULL;
			}
		}
		first += (*part)->frame_count;
	}
	return joined;
}

static void destroy_art(struct resource *resource)
{
	struct sheet_art *art = (struct sheet_art *)resource;
	for (int i = 0; i < count_all_frames(art->sheet); i++)
		resource_unref((struct resource *)art->unpacked[i]);
	if (art->parts.sheets.items[0]->art == art)
		art->parts.sheets.items[0]->art = NULL;
	resource_unref(&art->sheet->resource);
	array_for_each(sheet, &art->parts.sheets)
		resource_unref(&(*sheet)->resource);
	array_for_each(image, &art->parts.images)
		resource_unref(&(*image)->resource);
	array_finish(&art->parts.sheets);
	array_finish(&art->parts.images);
	free(art);
}

static bool check_fit(const struct sheet *sheet, struct image *const *images, struct error *error)
{
	for (int i = 0; i < sheet->frame_count; i++) {
		const struct sheet_frame *frame = &sheet->frames[i];
		const struct image *image = images[frame->page];
		const char *path = sheet->pages.items[frame->page].image_path;
		struct box box = frame->packed;
		if (box.x + box.width > image->width || box.y + box.height > image->height)
			return error_set(error,
			                 "the frame \"%s\" reaches outside %s, which is %dx%d; "
			                 "export the two files together",
			                 frame->name, path ? path : "its picture", image->width,
			                 image->height);
	}
	return true;
}

static bool are_same_parts(const struct sheet_parts *a, const struct sheet_parts *b)
{
	return a->sheets.count == b->sheets.count &&
	       memcmp(a->sheets.items, b->sheets.items, a->sheets.count * sizeof(void *)) == 0 &&
	       memcmp(a->images.items, b->images.items, a->images.count * sizeof(void *)) == 0;
}

struct sheet_art *sheet_art_get(const struct sheet_parts *parts, struct error *error)
{
	struct sheet *named = parts->sheets.items[0];
	if (named->art && are_same_parts(&named->art->parts, parts))
		return (struct sheet_art *)resource_ref(&named->art->resource);
	struct image **images = parts->images.items;
	array_for_each(part, &parts->sheets) {
		if (!check_fit(*part, images, error))
			return NULL;
		images += (*part)->pages.count;
	}
	struct sheet *sheet = join(parts, error);
	if (!sheet)
		return NULL;

	struct sheet_art *art =
		xcalloc(1, sizeof(*art) + (size_t)count_all_frames(sheet) * sizeof(struct image *));
	art->resource = (struct resource){ .references = 1, .destroy = destroy_art };
	art->sheet = sheet;
	array_for_each(part, &parts->sheets)
		*array_push(&art->parts.sheets) = (struct sheet *)resource_ref(&(*part)->resource);
	array_for_each(image, &parts->images)
		*array_push(&art->parts.images) = (struct image *)resource_ref(&(*image)->resource);
	named->art = art;
	return art;
}

/* Rows of pixels, or of indices. */
struct plane {
	uint8_t *bytes;
	size_t stride, size; /* of a row and of one item */
};

static struct plane plane_of(const struct image *image, size_t size)
{
	return (struct plane){ image->pixels, 4 * (size_t)image->stored_width, size };
}

static uint8_t *plane_at(struct plane plane, int64_t x, int64_t y)
{
	return plane.bytes + (size_t)y * plane.stride + (size_t)x * plane.size;
}

/* `from` is a plane of `image`, which may have been shrunk on load. */
static void copy_upright(struct plane to, struct plane from, const struct image *image,
                         const struct sheet_frame *frame)
{
	struct box packed = frame->packed, whole = frame->whole;
	int width = MIN(frame->rotated ? packed.height : packed.width, whole.width - whole.x);
	int height = MIN(frame->rotated ? packed.width : packed.height, whole.height - whole.y);
	bool shrunk = image->stored_width != image->width || image->stored_height != image->height;
	int left = MAX(0, -whole.x), run = frame->rotated || shrunk ? 1 : width - left;
	for (int y = MAX(0, -whole.y); y < height; y++) {
		for (int x = left; x < width; x += run) {
			int64_t u = packed.x + (frame->rotated ? packed.width - 1 - y : x);
			int64_t v = packed.y + (frame->rotated ? x : y);
			if (shrunk) {
				u = u * image->stored_width / image->width;
				v = v * image->stored_height / image->height;
			}
			memcpy(plane_at(to, whole.x + x, whole.y + y), plane_at(from, u, v),
			       to.size * (size_t)run);
		}
	}
}

static int clear_index(const struct palette *palette)
{
	for (int i = 0; i < palette->count; i++)
		if (palette->colors[i].a == 0)
			return i;
	return MAX_PALETTE_COLORS - 1;
}

static bool unpack_indices(struct image *upright, const struct image *image,
                           const struct sheet_frame *frame)
{
	upright->indices =
		image_create(howmany(upright->width, INDICES_PER_PIXEL), upright->height);
	if (!upright->indices)
		return false;
	upright->palette = (struct palette *)resource_ref(&image->palette->resource);
	struct plane plane = plane_of(upright->indices, 1);
	memset(plane.bytes, clear_index(image->palette), plane.stride * (size_t)upright->height);
	copy_upright(plane, plane_of(image->indices, 1), image, frame);
	return true;
}

static struct image *unpack(const struct image *image, const struct sheet_frame *frame)
{
	size_t area = (size_t)box_area(frame->whole);
	if (!memory_allows(MEMORY_DRAWN, (image->indices ? 5 : 4) * area, NULL))
		return NULL;
	struct image *upright = image_create(frame->whole.width, frame->whole.height);
	if (!upright)
		return NULL;
	upright->path = image->path ? xstrdup(image->path) : NULL;
	copy_upright(plane_of(upright, 4), plane_of(image, 4), image, frame);
	if (!image->indices || unpack_indices(upright, image, frame))
		return upright;
	resource_unref(&upright->resource);
	return NULL;
}

struct image *sheet_art_frame(struct sheet_art *art, int index, struct rect *source)
{
	const struct sheet_frame *frame = &art->sheet->frames[index];
	struct image *page = art->parts.images.items[frame->page];
	if (sheet_frame_is_plain(frame)) {
		*source = rect_from_box(frame->packed);
		return page;
	}
	if (!art->unpacked[index])
		art->unpacked[index] = unpack(page, frame);
	*source = (struct rect){ 0, 0, frame->whole.width, frame->whole.height };
	return art->unpacked[index];
}
