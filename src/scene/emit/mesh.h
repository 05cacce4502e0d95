#ifndef SCENE_EMIT_MESH_H
#define SCENE_EMIT_MESH_H

#include "scene/emit/emit.h"
#include "scene/nodes/mesh.h"

/* For a mesh, in place of emit_leaf and probe_leaf. */
void emit_mesh(struct walk *walk, const struct mesh *mesh, const struct inherited *state);
void probe_mesh(struct walk *walk, const struct mesh *mesh, const struct inherited *state);

#endif
