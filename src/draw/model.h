#ifndef DRAW_MODEL_H
#define DRAW_MODEL_H

#include "base/array.h"
#include "base/resource.h"
#include "draw/attachment.h"
#include "draw/color.h"
#include "draw/geometry.h"

/* So that 16 bits index a part's vertices, even if its triangles share none. */
#define MAX_PART_TRIANGLES 21845

/* In the world's axes: Y is down and Z away. A triangle's front is anticlockwise. */
struct model_vertex {
	float position[3], normal[3], uv[2];
	struct color color;
};

enum model_wrap {
	WRAP_REPEAT,
	WRAP_CLAMP,
	WRAP_MIRROR,
};

/* Its colour is in the vertices. It has no padding, and is compared as bytes. */
struct model_material {
	int texture; /* counted from 1; 0 for none */
	enum model_wrap wrap[2];
	float cutoff; /* texels with less alpha are holes, unless it blends */
	bool blends, double_sided, unlit, smooth;
};

/* Its sides are powers of two. Each mipmap follows the last. */
struct model_texture {
	int width, height;
	uint8_t *pixels; /* premultiplied R, G, B, A bytes */
	bool has_alpha;
};

/* What one draw call takes. */
struct model_part {
	struct model_material material;
	ARRAY(struct model_vertex) vertices;
	ARRAY(uint16_t) indices;
};

/* It keeps its triangles, so any renderer can upload them at any time. */
struct model {
	struct resource resource;
	ARRAY(struct model_part) parts;
	ARRAY(struct model_texture) textures;
	struct vec3 low, high; /* its bounds */
	size_t triangles;
	/* The other files that it is made of. It has no parts until it is read with them. */
	ARRAY(char *) neighbours;
	uint64_t serial;
	struct list attachments; /* attachment.link */
};

/* An empty one, with one reference. */
struct model *model_create(void);

static inline struct model *model_from_resource(struct resource *resource)
{
	return (struct model *)resource;
}

static inline struct vec3 vec3_from_floats(const float numbers[3])
{
	return (struct vec3){ numbers[0], numbers[1], numbers[2] };
}

static inline void vec3_to_floats(float numbers[3], struct vec3 v)
{
	numbers[0] = (float)v.x;
	numbers[1] = (float)v.y;
	numbers[2] = (float)v.z;
}

/* Zero if it has no direction. */
static inline struct vec3 vec3_unit(struct vec3 v)
{
	double length = vec3_length(v);
	return isnormal(length) ? vec3_scale(v, 1 / length) : (struct vec3){ 0 };
}

/* Below zero if the map mirrors. */
static inline double affine_determinant(const struct affine *map)
{
	return vec3_dot(vec3_cross(map->x, map->y), map->z);
}

/* The map that turns normals as `map` turns their surfaces. It does not keep their length. */
struct affine affine_for_normals(const struct affine *map);
struct vec3 triangle_normal(const struct model_vertex corners[static 3]);

#endif
