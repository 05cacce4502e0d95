#ifndef SCENE_NODES_MESH_H
#define SCENE_NODES_MESH_H

#include "scene/core/node.h"

enum shading {
	SHADING_GOURAUD,
	SHADING_FLAT,
};

struct mesh {
	struct node node;
	struct file_value model;
	double size, width, height;
	enum shading shading;
	bool smooth, double_sided;
};

extern const struct node_type mesh_type;

/* From the model's space to the node's. It must have a model. */
struct affine mesh_fit(const struct mesh *mesh);
/*
 * The axes that a node has in `group`, or with NULL in the world. Unlike a picture's, they are
 * scaled in depth too, by as much as across.
 */
struct affine node_solid_axes(const struct node *node, const struct node *group);

#endif
