#ifndef RENDER_BRUSH_H
#define RENDER_BRUSH_H

#include "render/atlas.h"
#include "render/batch.h"
#include "render/effects.h"
#include "render/plan.h"

enum sprite_variant {
	SPRITE_REPEAT = 1 << 0,
	SPRITE_FOG = 1 << 1,
	/* These two go only with SPRITE_REPEAT. */
	SPRITE_ANTIALIAS = 1 << 2,
	SPRITE_PIECE = 1 << 3, /* the texture holds only a part of the tile */
	SPRITE_VARIANTS = 1 << 4,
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

/* Compiles it on first use. */
const struct program *brush_sprite_program(struct brush *brush, unsigned variant);

/* Returns whether there was memory for all of the list's images. */
bool brush_upload(struct brush *brush, const struct draw_list *list);
/*
 * Uploads them now, since an upload in mid-frame makes a tiling GPU flush. What lacks a texture is
 * left out of the frame.
 */
bool brush_begin_frame(struct brush *brush, const struct draw_list *list);
/* Replaces what the target has in `area`. */
void brush_fill(struct brush *brush, struct rect area, struct paint paint);
/* `move`, if not NULL, is applied after each quad's placement. */
void brush_draw_view(struct brush *brush, const struct draw_view *view, const struct affine *move);
/* Only the quads that reach into `clip`, by their `bounds`: one for each of the list's keys. */
void brush_draw_view_in(struct brush *brush, const struct draw_view *view, const struct box *bounds,
                        struct box clip);
/* Draws one of the list's pictures, over every texel of the box that the plan has for it. */
void brush_draw_picture(struct brush *brush, size_t index);

/*
 * Readies the batch to run one pass of an effect. Quads that follow have texels of the pass, with
 * the top left of its unpadded picture at the origin.
 * Only a last pass may blend. Returns false if its shader does not compile or a texture is missing.
 */
bool pass_use(struct brush *brush, const struct draw_pass *pass, struct batch_state state);

#endif
