#ifndef DRAW_POLYGON_H
#define DRAW_POLYGON_H

#include "draw/geometry.h"

/*
 * A "placement" is an affine map from a flat thing's own (x, y) to (X, Y, W), which lands on the
 * pixel (X / W, Y / W). W is 1 where there is no perspective, and otherwise the depth.
 */

#define MAX_TURNED_CLIPS 3

/* Slanted edges. Each keeps the side where normal . (X, Y, W) >= 0. */
struct clip_faces {
	struct vec3 normals[4 * MAX_TURNED_CLIPS];
	int count;
};

/* What a placement can show: a part of the target, between two values of W. */
struct clip_volume {
	struct rect area;
	double near, far;
	const struct clip_faces *faces; /* NULL, except for a quad with a turned clip */
};

#define FLAT_PLACEMENT ((struct affine){ .x.x = 1, .y.y = 1, .origin.z = 1 })
#define FLAT_VOLUME(area) ((struct clip_volume){ (area), 0, 2, NULL })

/* The pixels of `target` whose centres a canvas covers, if `placement` only scales and turns it. */
struct box placement_cover(const struct affine *placement, int width, int height,
                           struct box target);

/* A convex polygon: a rectangle, with one more corner for each face of a clip volume. */
struct polygon {
	struct vec2 corners[4 + 6 + 4 * MAX_TURNED_CLIPS];
	int count;
};

void polygon_init(struct polygon *polygon, struct rect rect);
/* Keeps the part that `placement` puts inside `volume`. Fewer than 3 corners is nothing. */
void polygon_clip(struct polygon *polygon, const struct affine *placement,
                  const struct clip_volume *volume);
/* Empty if nothing is left of it. */
struct rect polygon_bounds(const struct polygon *polygon);
/* The rectangle on the target around the part of `shape` that is inside `volume`. */
struct rect placed_bounds(const struct affine *placement, struct rect shape,
                          const struct clip_volume *volume);

#endif
