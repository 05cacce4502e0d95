#include "frame/still.h"

#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"
#include "base/util.h"
#include "draw/picture.h"
#include "pixel/enlarge.h"
#include "pixel/format.h"

/* The pixels follow the rest, from the start of a cache line. */
#define HEADER_SIZE roundup(sizeof(struct still), 64)

static size_t pixel_bytes(const struct scanstage_buffer *buffer)
{
	return buffer->stride * (size_t)buffer->height;
}

struct still *still_create(struct scanout scanout, enum scanstage_format format)
{
	struct scanstage_buffer buffer = {
		.width = scanout.width,
		.height = scanout.height,
		.stride = (size_t)scanout.width * pixel_size(format),
		.format = format,
	};
	struct still *still = pages_alloc(HEADER_SIZE + pixel_bytes(&buffer));
	buffer.pixels = (char *)still + HEADER_SIZE;
	buffer.palette = format == SCANSTAGE_FORMAT_INDEXED8 ? &still->palette : NULL;
	still->palette.count = 1;
	still->buffer = buffer;
	still->box = scanout.box;
	return still;
}

static void drop_pieces(struct still *still)
{
	array_for_each(piece, &still->pieces)
		resource_unref(&(*piece)->resource);
	still->pieces.count = 0;
}

static void release_awaited(struct still *still)
{
	array_for_each(frame, &still->awaited)
		resource_unref(*frame);
	still->awaited.count = 0;
}

void still_await(struct still *still, const struct draw_list *list)
{
	release_awaited(still);
	for (size_t i = 0; list->is_unfinished && i < list->held.count; i++)
		*array_push(&still->awaited) = resource_ref(list->held.items[i]);
}

void still_destroy(struct still *still)
{
	if (!still)
		return;
	drop_pieces(still);
	array_finish(&still->pieces);
	release_awaited(still);
	array_finish(&still->awaited);
	pages_free(still, HEADER_SIZE + pixel_bytes(&still->buffer));
}

struct still *still_reserve(struct still **still, struct scanout scanout,
                            enum scanstage_format format)
{
	if (!*still || !scanout_equal(still_scanout(*still), scanout)) {
		still_destroy(*still);
		*still = still_create(scanout, format);
	}
	drop_pieces(*still);
	return *still;
}

void still_copy(struct still *to, const struct still *from)
{
	struct rect all = { 0, 0, to->buffer.width, to->buffer.height };
	struct box box = box_from_rect(
		rect_round_out(rect_map(rect_from_box(from->box), rect_from_box(to->box), all)));
	pixel_enlarge(&to->buffer, box.x, box.y, box.width, box.height, &from->buffer);
}

static void destroy_view(struct resource *resource)
{
	struct pixel_buffer *view = (struct pixel_buffer *)resource;
	resource_unref((struct resource *)view->palette);
	free(view);
}

static struct palette *palette_of(const struct scanstage_buffer *buffer)
{
	struct palette *palette = palette_create();
	palette->count = MAX_PALETTE_COLORS;
	for (uint32_t i = 0; i < MAX_PALETTE_COLORS; i++) {
		uint32_t color = buffer->palette ? buffer->palette->colors[i]
		                                 : pixel_to_color(i, buffer->format);
		palette->colors[i] = (struct color){ (uint8_t)(color >> 16), (uint8_t)(color >> 8),
			                             (uint8_t)color, 255 };
	}
	return palette;
}

/* It borrows the pixels. */
static struct image *image_of(const struct scanstage_buffer *buffer, struct box part)
{
	size_t size = pixel_size(buffer->format);
	struct pixel_buffer *view = xcalloc(1, sizeof(*view));
	*view = (struct pixel_buffer){
		.resource = { .destroy = destroy_view },
		.format = size == 4   ? BUFFER_XRGB8888
		          : size == 2 ? BUFFER_RGB565
		                      : BUFFER_INDEXED8,
		.width = part.width,
		.height = part.height,
		.planes = { { .stride = buffer->stride } },
		.data = pixel_row(buffer, part.y) + (size_t)part.x * size,
		.dma_buf = -1,
		.palette = size == 1 ? palette_of(buffer) : NULL,
	};
	return image_from_buffer(view, part.width, part.height);
}

void still_emit(struct still *still, struct draw_list *list, struct box screen,
                const struct affine *placement, double opacity, bool is_lowest)
{
	size_t start = draw_list_begin_picture(list), view = draw_list_begin_view(list);
	struct box all = { 0, 0, still->buffer.width, still->buffer.height };
	int across = howmany(all.width, MAX_PIECE_SIZE);
	for (int i = 0; i < across * howmany(all.height, MAX_PIECE_SIZE); i++) {
		struct box part = box_intersect(
			all, (struct box){ i % across * MAX_PIECE_SIZE, i / across * MAX_PIECE_SIZE,
		                           MAX_PIECE_SIZE, MAX_PIECE_SIZE });
		if (still->pieces.count == (size_t)i)
			*array_push(&still->pieces) = image_of(&still->buffer, part);
		struct draw_quad quad = {
			.placement = FLAT_PLACEMENT,
			.shape = rect_map(rect_from_box(part), rect_from_box(all),
			                  rect_from_box(still->box)),
			.paint = { FILL_IMAGE,
			           COLOR_WHITE,
			           { still->pieces.items[i] },
			           { 0, 0, part.width, part.height } },
		};
		draw_list_add(list, &quad, 0, 0);
	}
	draw_list_end_view(list, view, &FLAT_VOLUME(rect_from_box(screen)));
	if (!is_lowest)
		draw_list_fill_around(list, rect_from_box(screen), rect_from_box(still->box),
		                      COLOR_BLACK);
	draw_list_lift(list, start, placement, opacity);
}

uint32_t still_first_color(const struct still *still)
{
	struct scanstage_buffer corner = still->buffer;
	corner.width = 1;
	uint8_t rgb[3];
	pixel_read_rgb_row(rgb, &corner, 0);
	return (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
}

/* Returns the colour's index, unless it is new and the palette is full. */
static uint8_t find_or_add(struct scanstage_palette *palette, uint32_t color)
{
	int index = 0;
	while (index < palette->count && palette->colors[index] != color)
		index++;
	if (index == palette->count && index < (int)LENGTH(palette->colors))
		palette->colors[palette->count++] = color;
	return (uint8_t)index;
}

void still_admit_colors(struct still *still, const struct scanstage_palette *colors)
{
	if (!still->buffer.palette)
		return;
	drop_pieces(still);
	struct scanstage_palette merged = { 0 };
	bool is_seen[256] = { false };
	uint8_t new_index[256] = { 0 };
	uint8_t *pixels = still->buffer.pixels;
	for (size_t i = 0, count = pixel_bytes(&still->buffer); i < count; i++) {
		uint8_t index = pixels[i];
		if (!is_seen[index])
			new_index[index] = find_or_add(&merged, still->palette.colors[index]);
		is_seen[index] = true;
		pixels[i] = new_index[index];
	}
	for (int i = 0; i < colors->count; i++)
		find_or_add(&merged, colors->colors[i]);
	still->palette = merged;
}
