#include "draw/image_parts.h"

#define CELL_SIDE 512

static struct box pixels_in(const struct image *image, struct rect area)
{
	area = rect_intersect(area, (struct rect){ 0, 0, image->width, image->height });
	return rect_is_empty(area) ? (struct box){ 0 } : box_from_rect(rect_round_out(area));
}

/* Brings a stretch of a repeating picture back into its first tile. */
static void wrap(double *start, double *size, double tile_start, double tile_size)
{
	*start -= floor((*start - tile_start) / tile_size) * tile_size;
	if (*start + *size > tile_start + tile_size) {
		*start = tile_start;
		*size = tile_size;
	}
}

static struct rect source_in_view(const struct draw_quad *quad, const struct clip_volume *volume)
{
	struct polygon polygon;
	polygon_init(&polygon, quad->shape);
	polygon_clip(&polygon, &quad->placement, volume);
	if (polygon.count == 0)
		return (struct rect){ 0 };
	struct rect source = quad->paint.source, tiled = source;
	if (quad->repeat) {
		tiled.width *= quad->tiles.x;
		tiled.height *= quad->tiles.y;
	}
	struct rect seen = rect_map(polygon_bounds(&polygon), quad->shape, tiled);
	if (quad->repeat & REPEAT_X)
		wrap(&seen.x, &seen.width, source.x, source.width);
	if (quad->repeat & REPEAT_Y)
		wrap(&seen.y, &seen.height, source.y, source.height);
	return rect_intersect(rect_grow(seen, 1), source);
}

static int count_cells(int start, int size, int side)
{
	return size > 0 ? (start + size - 1) / side - start / side + 1 : 0;
}

struct image_parts image_parts_of(const struct draw_quad *quad, const struct clip_volume *volume)
{
	const struct image *image = quad->paint.image;
	struct box needed = pixels_in(image, quad->paint.source);
	if (MAX(needed.width, needed.height) <= MAX_PIECE_SIZE &&
	    needed.width * needed.height <= CELL_SIDE * CELL_SIDE)
		return (struct image_parts){ needed, .count = box_area(needed) > 0 };

	/* Each cell of a picture that repeats is drawn over the whole quad, so those are few. */
	int side = quad->repeat ? MAX_PIECE_SIZE : CELL_SIDE;
	needed = pixels_in(image, source_in_view(quad, volume));
	int across = count_cells(needed.x, needed.width, side);
	return (struct image_parts){ needed,
		                     { 0, 0, image->width, image->height },
		                     side,
		                     across,
		                     across * count_cells(needed.y, needed.height, side) };
}

struct box image_parts_at(const struct image_parts *parts, int index)
{
	int side = parts->side;
	if (!side)
		return parts->needed;
	struct box cell = { (parts->needed.x / side + index % parts->across) * side,
		            (parts->needed.y / side + index / parts->across) * side, side, side };
	return box_intersect(cell, parts->whole);
}

struct box image_part_for_pass(const struct paint *paint)
{
	struct box part = pixels_in(paint->image, paint->source);
	return (struct box){ part.x, part.y, MIN(part.width, MAX_PIECE_SIZE),
		             MIN(part.height, MAX_PIECE_SIZE) };
}
