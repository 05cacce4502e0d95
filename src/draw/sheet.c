#include "draw/sheet.h"

#include <string.h>

#include "base/alloc.h"
#include "base/memory.h"

const char *const play_direction_names[] = {
	[PLAY_FORWARD] = "forward",
	[PLAY_REVERSE] = "reverse",
	[PLAY_PINGPONG] = "pingpong",
	[PLAY_PINGPONG_REVERSE] = "pingpong_reverse",
	NULL,
};

static void destroy_sheet(struct resource *resource)
{
	struct sheet *sheet = (struct sheet *)resource;
	for (int i = 0; i < sheet->frame_count; i++)
		free(sheet->frames[i].name);
	for (int i = 0; i < sheet->tag_count; i++) {
		free(sheet->tags[i].name);
		free(sheet->tags[i].list);
	}
	table_finish(&sheet->frames_by_name);
	table_finish(&sheet->tags_by_name);
	free(sheet->frames);
	free(sheet->tags);
	free(sheet->image_path);
	free(sheet);
}

struct sheet *sheet_create(int frame_count, int tag_count)
{
	struct sheet *sheet = xcalloc(1, sizeof(*sheet));
	*sheet = (struct sheet){
		.resource = { .references = 1, .destroy = destroy_sheet },
		.frames = xcalloc((size_t)frame_count, sizeof(*sheet->frames)),
		.tags = tag_count ? xcalloc((size_t)tag_count, sizeof(*sheet->tags)) : NULL,
		.frame_count = frame_count,
		.tag_count = tag_count,
	};
	return sheet;
}

int sheet_find_frame(const struct sheet *sheet, const char *name)
{
	const struct sheet_frame *frame = table_get(&sheet->frames_by_name, name);
	return frame ? (int)(frame - sheet->frames) : -1;
}

static void destroy_art(struct resource *resource)
{
	struct sheet_art *art = (struct sheet_art *)resource;
	for (int i = 0; i < art->sheet->frame_count; i++)
		resource_unref((struct resource *)art->unpacked[i]);
	if (art->sheet->art == art)
		art->sheet->art = NULL;
	resource_unref(&art->sheet->resource);
	resource_unref(&art->image->resource);
	free(art);
}

static bool check_fit(const struct sheet *sheet, const struct image *image, struct error *error)
{
	for (int i = 0; i < sheet->frame_count; i++) {
		struct box box = sheet->frames[i].packed;
		if (box.x + box.width > image->width || box.y + box.height > image->height)
			return error_set(error,
			                 "the frame \"%s\" reaches outside %s, which is %dx%d; "
			                 "export the two files together",
			                 sheet->frames[i].name, sheet->image_path, image->width,
			                 image->height);
	}
	return true;
}

struct sheet_art *sheet_art_get(struct sheet *sheet, struct image *image, struct error *error)
{
	if (sheet->art && sheet->art->image == image)
		return (struct sheet_art *)resource_ref(&sheet->art->resource);
	if (!check_fit(sheet, image, error))
		return NULL;
	struct sheet_art *art =
		xcalloc(1, sizeof(*art) + (size_t)sheet->frame_count * sizeof(struct image *));
	art->resource = (struct resource){ .references = 1, .destroy = destroy_art };
	art->sheet = (struct sheet *)resource_ref(&sheet->resource);
	art->image = (struct image *)resource_ref(&image->resource);
	sheet->art = art;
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
	if (sheet_frame_is_plain(frame)) {
		*source = rect_from_box(frame->packed);
		return art->image;
	}
	if (!art->unpacked[index])
		art->unpacked[index] = unpack(art->image, frame);
	*source = (struct rect){ 0, 0, frame->whole.width, frame->whole.height };
	return art->unpacked[index];
}
