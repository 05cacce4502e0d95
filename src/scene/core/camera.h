#ifndef SCENE_CORE_CAMERA_H
#define SCENE_CORE_CAMERA_H

#include "camera/fade.h"
#include "camera/shake.h"
#include "camera/view.h"
#include "scene/core/stage.h"

/* What 2D and 3D cameras share. They are the first of their stage's children. */
struct camera {
	struct object object;
	struct vec3 position;
	double viewport[4];
	char *follow;
	enum axes follow_axes;
	double damping;
	double color_matrix[20];

	bool automatic; /* made from a class, not listed by a client */
	bool trailing;  /* damping has kept it short of where it is going */
	struct shake shake;
	struct punch punch;
	struct fade fade;
};

struct camera_type {
	struct object_type base;
	/* Makes an automatic camera show a flat stage as it is. May be NULL. */
	void (*fit_to_stage)(struct camera *camera);
	/* Follows, and keeps to its limits. Returns whether that changed the view. */
	bool (*steer)(struct camera *camera, double seconds);
	void (*make_view)(const struct camera *camera, struct view *view);
};

extern const struct property camera_properties[];
extern const struct camera_type camera2d_type, camera3d_type;
extern const char *const axes_names[];

/* The first camera of `stage` if `camera` is NULL, else the next; NULL after the last. */
struct camera *camera_next(const struct stage *stage, const struct camera *camera);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define camera_for_each(camera_, stage) \
	for (struct camera *camera_ = camera_next(stage, NULL); camera_; \
	     (camera_) = camera_next(stage, camera_))
/* NOLINTEND(bugprone-macro-parentheses) */

/* Gives a new camera of the class the pose that its stage's size calls for. */
void camera_make_automatic(struct camera *camera);

struct rect camera_viewport(const struct camera *camera);
void camera_view(const struct camera *camera, struct view *view);

/* Moves time on for the stage's cameras. With 0, they only catch up with changes. */
void cameras_advance(struct stage *stage, int64_t duration);
bool cameras_are_moving(const struct stage *stage);
/* Whether one may follow or look at a node, which need not be visible. */
bool cameras_may_watch(const struct stage *stage);
/* Whether one follows a node with damping. */
bool cameras_may_trail(const struct stage *stage);

/* For the types: where a node is in the world. False if `path` is NULL or names none any more. */
bool camera_locate(const struct camera *camera, const char *path, struct affine *transform);
/* For the types: how far a shake and a punch move the picture. */
struct vec2 camera_shift(const struct camera *camera);
/* For the types: goes towards `goal` as the damping allows. */
void camera_approach(struct camera *camera, struct vec3 goal, double seconds);
/* For the types: `goal` on the axes that are followed, and the camera's position on the others. */
struct vec3 camera_on_axes(const struct camera *camera, struct vec3 goal);

#endif
