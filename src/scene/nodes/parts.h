#ifndef SCENE_NODES_PARTS_H
#define SCENE_NODES_PARTS_H

#include "camera/view.h"
#include "scene/core/node.h"

/*
 * Takes the quads of a node that is made of many, such as text or a tile map. They are sorted as
 * one thing, stay in the order they were added, and are one picture to the node's effects.
 * Everything is in the node's own space, with the top left of its extent's `size` at the origin.
 */
struct parts {
	struct rect visible; /* nothing outside it need be added */
	struct vec2 center;  /* of a 2D view; NaN in 3D */
	bool is_tapped;      /* the quads are only to be tested against this point: */
	struct vec2 tap;
	struct moment *moment;

	/* Private. */
	struct draw_list *list;
	struct affine placement;
	struct color tint;
	double alpha, depth;
	struct vec3 recession; /* what a step along each axis adds to a deep part's depth */
	int64_t layer;
	enum blend blend;
	bool fogless;
};

/*
 * `quad` has straight alpha, and its placement is not used: `transform`, or NULL for none, takes it
 * to the node's space. A normal blend gives way to the node's.
 */
void parts_add(struct parts *parts, const struct draw_quad *quad, const struct affine *transform);

/* For an extent that `is_deep`: the quad is sorted by where `transform` has its origin. */
void parts_add_deep(const struct parts *parts, const struct draw_quad *quad,
                    const struct affine *transform);
/* Finds a 3D camera's eye. Returns false if the view has no perspective. */
bool parts_find_eye(const struct parts *parts, struct vec3 *eye);
/* Turns the axes of `transform` to lie along the screen's, as a billboard's do. */
void parts_face_eye(const struct parts *parts, struct affine *transform);

/* Stretches a repeating quad over the tiles that `seen` touches. */
void quad_repeat_over(struct draw_quad *quad, struct rect seen);

#endif
