#ifndef DRAW_IMAGE_PARTS_H
#define DRAW_IMAGE_PARTS_H

#include "draw/list.h"

/*
 * The parts of a large image that one quad needs textures for: its frame or tile, or if that is
 * large too, the cells of a grid that are in view.
 */
struct image_parts {
	struct box needed, whole;
	int side; /* of a cell; 0 if `needed` is the one part */
	int across, count;
};

static inline bool quad_is_drawn_in_parts(const struct draw_quad *quad)
{
	return quad->paint.fill == FILL_IMAGE && image_is_large(quad->paint.image);
}

/* By a pass, which reads one texture. */
static inline bool paint_is_read_in_part(const struct paint *paint)
{
	return paint->fill == FILL_IMAGE &&
	       MAX(paint->image->stored_width, paint->image->stored_height) > MAX_PIECE_SIZE;
}

struct image_parts image_parts_of(const struct draw_quad *quad, const struct clip_volume *volume);
struct box image_parts_at(const struct image_parts *parts, int index);
/* The one part that a pass reads. */
struct box image_part_for_pass(const struct paint *paint);

#endif
