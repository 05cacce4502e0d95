#ifndef SCENE_NODES_TILEMAP_H
#define SCENE_NODES_TILEMAP_H

#include "scene/core/node.h"

struct tilemap {
	struct node node;
	struct file_value map; /* a struct level that no other node has */
	char **layers;
};

extern const struct node_type tilemap_type;

#endif
