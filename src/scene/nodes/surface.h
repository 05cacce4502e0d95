#ifndef SCENE_NODES_SURFACE_H
#define SCENE_NODES_SURFACE_H

#include "scene/core/scene.h"
#include "scene/nodes/sprite.h"

/* A sprite whose `image` has no file, and changes with each frame that a client presents. */
struct surface {
	struct sprite sprite;
	struct file_value presented; /* a struct pixel_buffer, with no path */
	enum yuv_matrix yuv_matrix;
	bool full_range, premultiplied;
};

extern const struct node_type surface_type;

/*
 * Takes over `frame`, which shows from the commit on. Fails if it lacks the part that the surface
 * is set to show.
 */
bool surface_present(struct scene *scene, struct surface *surface, struct pixel_buffer *frame,
                     struct error *error);

#endif
