#ifndef RENDER_BRUSH_H
#define RENDER_BRUSH_H

#include "render/atlas.h"
#include "render/batch.h"

enum sprite_variant {
	SPRITE_REPEAT = 1 << 0,
	SPRITE_FOG = 1 << 1,
	SPRITE_VARIANTS = 1 << 2,
};

/* Draws the quads of a draw list's views on the batch's target. */
struct brush {
	struct batch *batch;
	struct atlas atlas;
	struct program sprite_programs[SPRITE_VARIANTS], light_program;

	const struct draw_list *list;
	struct texture *pictures;
	const struct draw_view *view;
	struct texture *shared_page; /* the last one used, so that plain colours break no batch */
};

/* Needs brush_finish even if it fails. */
bool brush_init(struct brush *brush, struct batch *batch, struct error *error);
void brush_finish(struct brush *brush);

/* Uploads the list's images now, since an upload in mid-frame makes a tiling GPU flush. */
void brush_begin_frame(struct brush *brush, const struct draw_list *list, struct texture *pictures);
void brush_draw_view(struct brush *brush, const struct draw_view *view);

#endif
