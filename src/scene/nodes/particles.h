#ifndef SCENE_NODES_PARTICLES_H
#define SCENE_NODES_PARTICLES_H

#include "scene/core/node.h"
#include "scene/nodes/particle_pool.h"

extern const struct node_type particles_type;

/* As its properties stand, which a later `set` of the same request may change. */
struct burst particles_burst_of(const struct object *object);
/* After the object's `changed`. */
void particles_spawn(struct object *object, struct burst burst);

#endif
