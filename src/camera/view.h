#ifndef CAMERA_VIEW_H
#define CAMERA_VIEW_H

#include "camera/frustum.h"
#include "draw/list.h"

/* Edges are rounded to pixels, and so can reach this far past where they lie. */
#define ROUNDING_REACH 0.5

/* How one camera sees the world in one frame. Past its making, 2D and 3D are used alike. */
struct view {
	struct affine projection; /* from the world to the canvas's (X, Y, W) */
	struct clip_volume volume;
	struct draw_fog fog;
	struct vec3 right, down; /* the axes of a billboard: the camera's own, before it banks */
	struct vec2 scroll;      /* what parallax scales */
	struct vec2 center;      /* the world point in the middle; only without perspective */
	struct vec3 eye;         /* what a backdrop travels with; 0 without perspective */
	bool has_perspective;
	bool is_narrowed;       /* its volume has less than its frustum */
	struct frustum frustum; /* only with perspective */
};

struct pose_2d {
	struct vec2 corner; /* the world point at the top left, before the view turns */
	double zoom;
	double rotation; /* of the camera, clockwise about the view's centre */
	bool snap;       /* to whole pixels, at a whole-number zoom */
};

struct pose_3d {
	struct vec3 eye;
	double yaw, pitch, roll;
};

/* `shift` moves the picture within the viewport, in pixels. */
void view_init_2d(struct view *view, struct rect viewport, const struct pose_2d *pose,
                  struct vec2 shift);
/* `frustum` has its lens set. */
void view_init_3d(struct view *view, struct rect viewport, const struct pose_3d *pose,
                  const struct frustum *frustum, struct vec2 shift);
/* World coordinates are canvas coordinates. */
void view_init_flat(struct view *view, struct rect area);

/* How far away a plane is shown at one pixel for each unit. */
double focal_length(double view_height, double fov);
struct matrix4 pose_view_matrix(const struct pose_3d *pose);
/* Sets yaw and pitch. What the target does not decide, as when it is the eye, stays as it was. */
void pose_look_at(struct pose_3d *pose, struct vec3 target);

/* Returns whether the point is in view. One at or behind the eye is put as if at `near`. */
bool view_project(const struct view *view, struct vec3 point, struct vec2 *on_canvas);
/* Finds what is seen at a canvas point on the plane at `z`. False if the ray never meets it. */
bool view_unproject(const struct view *view, struct vec2 on_canvas, double z, struct vec3 *point);

/* For `shape`, placed in the world by `transform`: false only if no part of it can be seen. */
bool view_may_show(const struct view *view, const struct affine *transform, struct rect shape);
/* The depth to sort it by: its farthest corner's, so that a floor goes under what stands on it. */
double view_depth(const struct view *view, const struct affine *transform, struct rect shape);
/* A rectangle around all of it that can be seen. */
struct rect view_visible_part(const struct view *view, const struct affine *transform,
                              struct rect shape);

#endif
