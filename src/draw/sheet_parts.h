#ifndef DRAW_SHEET_PARTS_H
#define DRAW_SHEET_PARTS_H

#include "draw/list.h"

/*
 * The parts of a large image that one quad needs textures for: its frame or tile, or if that is
 * large too, the cells of a grid that are in view.
 */
struct sheet_parts {
	struct box needed, whole;
	int side; /* of a cell; 0 if `needed` is the one part */
	int across, count;
};

struct sheet_parts sheet_parts_of(const struct draw_quad *quad, const struct clip_volume *volume);
struct box sheet_parts_at(const struct sheet_parts *parts, int index);
/* The one part that a pass reads. */
struct box sheet_part_for_pass(const struct paint *paint);

#endif
