#ifndef SCENE_NODES_QR_H
#define SCENE_NODES_QR_H

#include "scene/core/node.h"

struct qr_node {
	struct node node;
	char *text; /* owned */
	double size;
	double width, height; /* NaN when unset */
	struct color color, background;
	int margin, error_correction;
	bool literal;

	struct qr_cache *cache; /* private */
};

extern const struct node_type qr_type;

#endif
