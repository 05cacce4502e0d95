#ifndef RENDER_QUAD_H
#define RENDER_QUAD_H

#include "render/batch.h"

/* A placed rectangle with a part of the batch's texture on it. */
struct textured_quad {
	const struct affine *placement;
	struct rect shape;
	struct rect texels;
	struct color color;
	float intensity; /* if not 0, the vertices carry it in place of their depth */
};

/* Adds the part of `quad` that is inside `volume` to the batch. */
void quad_emit(struct batch *batch, const struct textured_quad *quad,
               const struct clip_volume *volume);
/* For a quad whose outer `padding` texels lie around the picture proper. */
void quad_emit_padded(struct batch *batch, const struct textured_quad *quad,
                      const struct clip_volume *volume, int padding);

#endif
