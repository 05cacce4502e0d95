#ifndef RENDER_BRUSH_H
#define RENDER_BRUSH_H

#include "render/atlas.h"
#include "render/batch.h"
#include "render/effects.h"
#include "render/plan.h"

enum sprite_variant {
	SPRITE_REPEAT = 1 << 0,
	SPRITE_FOG = 1 << 1,
	SPRITE_ANTIALIAS = 1 << 2, /* only with SPRITE_REPEAT */
	SPRITE_VARIANTS = 1 << 3,
};

/* Draws the quads of a draw list's views on the batch's target. */
struct brush {
	struct batch *batch;
	struct atlas atlas;
	struct effect_programs effects;
	struct plan plan;
	struct program sprite_programs[SPRITE_VARIANTS], light_program;

	const struct draw_list *list;
	struct clip_volume volume;   /* of the view, on the target */
	struct texture *shared_page; /* the last one used, so that plain colours break no batch */
};

/* Needs brush_finish even if it fails. */
bool brush_init(struct brush *brush, struct batch *batch, struct error *error);
void brush_finish(struct brush *brush);

/*
 * Uploads the list's images now, since an upload in mid-frame makes a tiling GPU flush. Returns
 * whether there was memory for all. What lacks a texture is left out of the frame.
 */
bool brush_begin_frame(struct brush *brush, const struct draw_list *list);
/* `move`, if not NULL, is applied after each quad's placement. */
void brush_draw_view(struct brush *brush, const struct draw_view *view, const struct affine *move);
/* Draws one of the list's pictures, over every texel of the box that the plan has for it. */
void brush_draw_picture(struct brush *brush, size_t index);
/* Compiles a shader, and draws with it once, since some drivers finish compiling only then. */
const struct program *brush_warm_up(struct brush *brush, struct shader *shader,
                                    struct error *error);

#endif
