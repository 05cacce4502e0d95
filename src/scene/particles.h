#ifndef SCENE_PARTICLES_H
#define SCENE_PARTICLES_H

#include "scene/node.h"

extern const struct node_type particles_type;

#endif
