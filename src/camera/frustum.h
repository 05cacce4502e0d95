#ifndef CAMERA_FRUSTUM_H
#define CAMERA_FRUSTUM_H

#include "base/error.h"
#include "draw/geometry.h"

/* Column-major, in OpenGL's convention: the eye looks down -z, and y is up. */
struct matrix4 {
	double columns[4][4];
};

struct lens {
	double fov; /* vertical, in degrees */
	double aspect, near, far;
};

/* A point p is inside when normal . p + offset >= 0. The normal has length 1. */
struct plane {
	struct vec3 normal;
	double offset;
};

struct frustum {
	struct lens lens;
	struct plane planes[6]; /* left, right, bottom, top, near, far */
};

/* Refuses a bad lens whole, and leaves the frustum as it was. */
bool frustum_set_lens(struct frustum *frustum, const struct lens *lens, struct error *error);
struct matrix4 frustum_projection(const struct frustum *frustum);

/* Takes the planes, in world space, from projection x view. */
void frustum_set_planes(struct frustum *frustum, const struct matrix4 *projection,
                        const struct matrix4 *view);
/* Errs towards true, near the edges where two planes meet. */
bool frustum_touches_sphere(const struct frustum *frustum, struct vec3 center, double radius);

#endif
