#ifndef CAMERA_VIEW_H
#define CAMERA_VIEW_H

#include "draw/polygon.h"

/* How one camera sees the world in one frame. */
struct view {
	struct affine projection; /* from the world to the canvas's (X, Y, W) */
	struct clip_volume volume;
};

/* A flat view with the world point `corner` at its top left. */
void view_init_2d(struct view *view, struct rect viewport, struct vec2 corner);

/* False only if no part of `shape`, placed in the world by `transform`, can be seen. */
bool view_may_show(const struct view *view, const struct affine *transform, struct rect shape);

#endif
