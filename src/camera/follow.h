#ifndef CAMERA_FOLLOW_H
#define CAMERA_FOLLOW_H

#include "camera/view.h"

/* Closes 1 - (1 - damping)^(60 * seconds) of the gap, and all of it once it is too small to see. */
struct vec3 follow_approach(struct vec3 from, struct vec3 goal, double damping, double seconds);

/* The least move of the pose's corner that puts `target` in a centred zone of `zone` pixels. */
struct vec2 follow_goal_2d(const struct pose_2d *pose, struct rect viewport, struct vec2 target,
                           struct vec2 zone);

/* The corner nearest the pose's that shows nothing outside `bounds`, or else centres them. */
struct vec2 follow_keep_inside(const struct pose_2d *pose, struct rect viewport,
                               struct rect bounds);

#endif
