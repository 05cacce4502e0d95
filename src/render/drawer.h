#ifndef RENDER_DRAWER_H
#define RENDER_DRAWER_H

#include <scanstage/buffer.h>

#include "render/atlas.h"
#include "render/batch.h"
#include "render/effects.h"
#include "render/frame_cache.h"
#include "render/mesh/meshes.h"
#include "render/plan.h"

enum sprite_variant {
	SPRITE_REPEAT = 1 << 0,
	SPRITE_FOG = 1 << 1,
	/* These two go only with SPRITE_REPEAT. */
	SPRITE_ANTIALIAS = 1 << 2,
	SPRITE_PIECE = 1 << 3,  /* the texture holds only a part of the tile */
	SPRITE_DITHER = 1 << 4, /* goes with no other */
	SPRITE_VARIANTS,
};

/* Draws the quads of a draw list's views on the batch's target. */
struct drawer {
	struct batch *batch;
	struct atlas atlas;
	struct frame_cache frames;
	struct effect_programs effects;
	struct plan plan;
	struct meshes meshes;
	struct program sprite_programs[SPRITE_VARIANTS], light_program;
	enum scanstage_format format; /* that the viewer sees; set by the user */

	const struct draw_list *list;
	shortfall_array shortfalls;  /* of its images */
	bool is_behind;              /* with uploading some, which are drawn coarse */
	bool needs_depth;            /* for fog or meshes, in any of its views */
	bool rounds;                 /* its one quad to RGB565; see presenter_takes_frame */
	struct clip_volume volume;   /* of the view, on the target */
	struct texture *shared_page; /* the last one used, so that plain colours break no batch */
};

/* Needs drawer_finish even if it fails. */
bool drawer_init(struct drawer *drawer, const struct egl *egl, struct batch *batch,
                 struct error *error);
void drawer_finish(struct drawer *drawer);

/* Whether a quad can dither by itself. */
static inline bool drawer_dithers(const struct drawer *drawer)
{
	return drawer->format == SCANSTAGE_FORMAT_RGB565 ||
	       drawer->format == SCANSTAGE_FORMAT_RGB332;
}

/* Compiles it on first use. */
const struct program *drawer_sprite_program(struct drawer *drawer, unsigned variant);

/* Gives the list's images their textures. */
void drawer_upload(struct drawer *drawer, const struct draw_list *list);
/*
 * Uploads them now, since an upload in mid-frame makes a tiling GPU flush. What lacks a texture is
 * drawn coarse, or else left out. Returns whether there was memory for all.
 */
bool drawer_begin_frame(struct drawer *drawer, const struct draw_list *list);
/* Frees the textures that have not been used for `age` frames. Returns whether there were any. */
bool drawer_shed(struct drawer *drawer, uint64_t age);
/* Replaces what the target has in `area`. */
void drawer_fill(struct drawer *drawer, struct rect area, struct paint paint);
/* `move`, if not NULL, is applied after each quad's placement. */
void drawer_draw_view(struct drawer *drawer, const struct draw_view *view,
                      const struct affine *move);
/* Only the quads that reach into `clip`, by their `bounds`: one for each of the list's keys. */
void drawer_draw_view_in(struct drawer *drawer, const struct draw_view *view,
                         const struct box *bounds, struct box clip);
/* Draws one of the list's pictures, over every texel of the box that the plan has for it. */
void drawer_draw_picture(struct drawer *drawer, size_t index);

/*
 * Readies the batch to run one pass of an effect. Quads that follow have texels of the pass, with
 * the top left of its unpadded picture at the origin.
 * Only a last pass may blend. Returns false if its shader does not compile or a texture is missing.
 */
bool pass_use(struct drawer *drawer, const struct draw_pass *pass, struct batch_state state);

#endif
