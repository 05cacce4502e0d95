#include "camera/follow.h"

/* Arriving lets a still scene stop drawing. */
#define ARRIVED 1e-3

struct vec3 follow_approach(struct vec3 from, struct vec3 goal, double damping, double seconds)
{
	double left = damping < 1 ? pow(1 - damping, 60 * seconds) : 0;
	if (left == 1)
		return from;
	struct vec3 gap = vec3_scale(vec3_subtract(from, goal), left);
	return vec3_length(gap) < ARRIVED ? goal : vec3_add(goal, gap);
}
