#ifndef RENDER_PASS_H
#define RENDER_PASS_H

#include "render/brush.h"

/*
 * Readies the batch to run one pass of an effect. Quads that follow have texels of the pass, with
 * the top left of its unpadded picture at the origin.
 * Only a last pass may blend. Returns false if its shader does not compile or a texture is missing.
 */
bool pass_use(struct brush *brush, const struct draw_pass *pass, struct batch_state state);

#endif
