#ifndef CAMERA_FOLLOW_H
#define CAMERA_FOLLOW_H

#include "draw/geometry.h"

/* Closes 1 - (1 - damping)^(60 * seconds) of the gap, and all of it once it is too small to see. */
struct vec3 follow_approach(struct vec3 from, struct vec3 goal, double damping, double seconds);

#endif
