#ifndef RENDER_DRAWER_PASS_H
#define RENDER_DRAWER_PASS_H

#include "render/drawer/drawer.h"

/* Where a pass finds one of its two pictures. */
struct sampled {
	struct texture *texture; /* NULL if there was no memory for it */
	struct rect texels;      /* without the padding */
	int padding;
};

struct sampled drawer_locate(struct drawer *drawer, const struct paint *paint);

/*
 * Readies the batch to run one pass of an effect. Quads that follow have texels of the pass, with
 * the top left of its unpadded picture at the origin.
 * Only a last pass may blend. Returns false if its shader does not compile or a texture is missing.
 */
bool drawer_use_pass(struct drawer *drawer, const struct draw_pass *pass, struct batch_state state);

#endif
