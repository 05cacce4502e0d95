#ifndef RENDER_QUAD_H
#define RENDER_QUAD_H

#include "render/batch.h"

/* A placed rectangle with a part of the batch's texture on it. */
struct textured_quad {
	const struct affine *placement;
	struct rect shape;
	struct rect texels;
	struct vec2 unit; /* one texel, in the coordinates that the program takes */
	int padding;      /* how many of the outer texels lie around the picture */
	struct color color;
	float intensity; /* if not 0, the vertices carry it in place of their depth */
	bool fogless;    /* their depth is negated, to where no fog has begun */
	bool is_triangle;
};

bool quad_has_perspective(const struct affine *placement, struct rect shape);
/*
 * How far one pixel reaches over a plane, in the direction in which it recedes. At the point `uv`,
 * in shares of `shape`, and at the depth W, that is W * (stride.xy - uv * stride.z).
 */
struct vec3 quad_stride(const struct affine *placement, struct rect shape);

/* Whether each of its texels falls on just one pixel, and fills it. */
bool quad_is_one_to_one(const struct textured_quad *quad);

/* Adds the part of `quad` inside `volume`. */
void quad_emit(struct batch *batch, const struct textured_quad *quad,
               const struct clip_volume *volume);

static inline int paint_padding(const struct paint *paint)
{
	return paint->fill == FILL_PICTURE || paint->fill == FILL_PASS ? (int)-paint->source.x : 0;
}

/* The pixels that a quad may touch, and a hash of what it does to them. */
struct footprint {
	struct box box;
	uint64_t hash;
};

struct footprint quad_footprint(const struct draw_list *list, const struct draw_view *view,
                                const struct draw_quad *quad);

#endif
