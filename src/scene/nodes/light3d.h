#ifndef SCENE_NODES_LIGHT3D_H
#define SCENE_NODES_LIGHT3D_H

#include "scene/core/node.h"

extern const struct node_type light3d_type;

/* Has the list hold the lights of the stage that `node` is in. */
void light3d_gather(struct draw_list *list, const struct node *node);

#endif
