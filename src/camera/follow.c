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

static struct vec2 half_view(const struct pose_2d *pose, struct rect viewport)
{
	return (struct vec2){ viewport.width / 2 / pose->zoom, viewport.height / 2 / pose->zoom };
}

/* The view's right and down, in the world. */
static struct affine axes_of(const struct pose_2d *pose)
{
	struct affine axes = AFFINE_IDENTITY;
	axes_turn(&axes.x, &axes.y, pose->rotation);
	return axes;
}

static double excess(double offset, double allowed)
{
	double past = offset - CLAMP(offset, -allowed, allowed);
	return fabs(past) > 1e-7 ? past : 0; /* or rounding would never let it rest */
}

struct vec2 follow_goal_2d(const struct pose_2d *pose, struct rect viewport, struct vec2 target,
                           struct vec2 zone)
{
	struct vec2 half = half_view(pose, viewport);
	struct affine axes = axes_of(pose);
	struct vec3 offset = { target.x - half.x - pose->corner.x,
		               target.y - half.y - pose->corner.y, 0 };
	struct vec3 move =
		affine_flat_point(&axes, excess(vec3_dot(offset, axes.x), zone.x / 2 / pose->zoom),
	                          excess(vec3_dot(offset, axes.y), zone.y / 2 / pose->zoom));
	return (struct vec2){ pose->corner.x + move.x, pose->corner.y + move.y };
}

static double keep_between(double value, double low, double high)
{
	return low > high ? (low + high) / 2 : CLAMP(value, low, high);
}

struct vec2 follow_keep_inside(const struct pose_2d *pose, struct rect viewport, struct rect bounds)
{
	struct vec2 half = half_view(pose, viewport);
	struct affine axes = axes_of(pose);
	axes.origin = (struct vec3){ half.x, half.y, 0 };
	/* What the turned view covers, from its corner. */
	struct rect seen =
		affine_bounds(&axes, (struct rect){ -half.x, -half.y, 2 * half.x, 2 * half.y });
	return (struct vec2){
		keep_between(pose->corner.x, bounds.x - seen.x,
		             bounds.x + bounds.width - seen.width - seen.x),
		keep_between(pose->corner.y, bounds.y - seen.y,
		             bounds.y + bounds.height - seen.height - seen.y),
	};
}
