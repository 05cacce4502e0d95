#ifndef SCENE_NODE_H
#define SCENE_NODE_H

#include "draw/list.h"
#include "scene/object.h"

struct node {
	struct object object;
	double x, y, z;
	double anchor[2], scale[2];
	double rotation;
	double alpha;
	struct color tint;
	int layer;
	enum blend blend;
	bool flip_x, flip_y, visible, floating;
};

struct node_type {
	struct object_type base;
	/*
	 * Fills in what the node looks like, with its top left at the origin. `quad` starts as
	 * plain white, with straight alpha. NULL for a node with no picture of its own.
	 */
	void (*describe)(const struct node *node, struct draw_quad *quad);
};

struct rect_node {
	struct node node;
	double width, height;
	struct color color;
};

extern const struct property node_properties[];
extern const struct node_type group_type, rect_type;

static inline const struct node_type *node_type_of(const struct node *node)
{
	return (const struct node_type *)node->object.type;
}

/* From the node's space, where its anchor is the origin, to its parent's. */
struct affine node_transform(const struct node *node);
/* Moves and mirrors `transform` so that its origin is the top left of a picture of this size. */
void node_place_picture(const struct node *node, double width, double height,
                        struct affine *transform);

#endif
