#ifndef DRAW_MESH_H
#define DRAW_MESH_H

#include "draw/model.h"
#include "draw/polygon.h"

/* The directional and point lights that one mesh takes: the lanes of a vec4. */
#define MAX_MESH_LIGHTS 4

enum light_kind {
	LIGHT_AMBIENT,
	LIGHT_DIRECTIONAL,
	LIGHT_POINT,
};

struct draw_light {
	enum light_kind kind;
	struct vec3 place; /* in the world; or the direction towards it */
	struct vec3 color;
	double falloff; /* the share of it that is lost with each unit of distance */
};

/* The uniforms of mesh.vert. Places are in the world's axes, from the model's origin. */
struct mesh_lighting {
	float axes[3][3], normal_axes[3][3];
	float places[4][MAX_MESH_LIGHTS]; /* x, y, z, and 1 for a point */
	float colors[4][MAX_MESH_LIGHTS]; /* r, g, b, and the falloff */
	float ambient[3];
};

/*
 * A model in a view. The quad that stands for it is the box around it in the view's pixels, and
 * whatever moves that quad moves the model.
 */
struct draw_mesh {
	struct model *model;
	struct affine placement; /* to (X, Y, W); without perspective, to (x, y, depth) */
	bool has_perspective, is_flat, is_smooth, is_double_sided;
	struct mesh_lighting lighting;
	/* If not empty, it has the colours of an off-screen picture, which covers this area. */
	struct rect skin_area;
	size_t skin;
	uint64_t hash; /* equal hashes mean equal pixels */
};

/* Where a mesh is in its view. */
struct mesh_outline {
	struct rect area; /* empty if all of it is too near or too far */
	double middle, farthest;
};

struct mesh_outline mesh_outline(const struct draw_mesh *mesh, const struct clip_volume *volume);
/* The depth of its nearest triangle at a point of the view, or infinity. */
double mesh_depth_at(const struct draw_mesh *mesh, const struct clip_volume *volume,
                     struct vec2 point);

/* Takes the ambient lights, and the brightest others. `transform` puts it in the world. */
void mesh_light(struct draw_mesh *mesh, const struct affine *transform,
                const struct draw_light *lights, size_t count);

#endif
