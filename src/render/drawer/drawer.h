#ifndef RENDER_DRAWER_DRAWER_H
#define RENDER_DRAWER_DRAWER_H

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

/* What it takes to draw a list on the batch's target. The other files here do so. */
struct drawer {
	struct batch *batch;
	struct atlas atlas;
	struct frame_cache frames;
	struct effect_programs effects;
	struct plan plan;
	struct meshes meshes;
	struct program sprite_programs[SPRITE_VARIANTS], untinted_program, light_program;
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

/* Such a quad converts YUV as it is drawn, which spares a pass. It has no depth. */
static inline bool drawer_takes_planes(const struct drawer *drawer, const struct draw_quad *quad)
{
	return !drawer->needs_depth && draw_quad_is_plain_frame(quad) &&
	       !(quad->dithers && drawer->format == SCANSTAGE_FORMAT_RGB332);
}

/* Compiles it on first use. */
const struct program *drawer_sprite_program(struct drawer *drawer, unsigned variant);

/* Frees the textures that have not been used for `age` frames. Returns whether there were any. */
bool drawer_shed(struct drawer *drawer, uint64_t age);

#endif
