#ifndef DRAW_GEOMETRY_H
#define DRAW_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

#include "base/util.h"

/* All in doubles: at the coordinate limit of ten million, a float cannot hold half a pixel. */

struct vec2 {
	double x, y;
};

struct vec3 {
	double x, y, z;
};

struct rect {
	double x, y, width, height;
};

/* A rectangle of whole pixels. */
struct box {
	int x, y, width, height;
};

/* Takes a point p to origin + p.x * x + p.y * y + p.z * z. */
struct affine {
	struct vec3 x, y, z, origin;
};

#define AFFINE_IDENTITY ((struct affine){ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 0, 0, 0 } })

/* But for the rounding of doubles. */
static inline bool is_near_whole(double number)
{
	return fabs(number - round(number)) < 1e-6;
}

static inline double radians(double degrees)
{
	return degrees * (M_PI / 180);
}

static inline struct vec3 vec3_add(struct vec3 a, struct vec3 b)
{
	return (struct vec3){ a.x + b.x, a.y + b.y, a.z + b.z };
}

static inline struct vec3 vec3_subtract(struct vec3 a, struct vec3 b)
{
	return (struct vec3){ a.x - b.x, a.y - b.y, a.z - b.z };
}

static inline struct vec3 vec3_scale(struct vec3 v, double factor)
{
	return (struct vec3){ v.x * factor, v.y * factor, v.z * factor };
}

/* a * s + b * t */
static inline struct vec3 vec3_combine(struct vec3 a, double s, struct vec3 b, double t)
{
	return vec3_add(vec3_scale(a, s), vec3_scale(b, t));
}

static inline struct vec3 vec3_cross(struct vec3 a, struct vec3 b)
{
	return (struct vec3){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

static inline double vec3_dot(struct vec3 a, struct vec3 b)
{
	return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double vec3_length(struct vec3 v)
{
	return sqrt(vec3_dot(v, v));
}

static inline bool vec3_equal(struct vec3 a, struct vec3 b)
{
	return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline struct vec3 vec3_from_numbers(const double numbers[3])
{
	return (struct vec3){ numbers[0], numbers[1], numbers[2] };
}

static inline struct vec3 affine_direction(const struct affine *map, struct vec3 v)
{
	return vec3_add(vec3_combine(map->x, v.x, map->y, v.y), vec3_scale(map->z, v.z));
}

static inline struct vec3 affine_point(const struct affine *map, struct vec3 point)
{
	return vec3_add(affine_direction(map, point), map->origin);
}

/* Where the point (x, y, 0) goes. */
static inline struct vec3 affine_flat_point(const struct affine *map, double x, double y)
{
	return vec3_add(vec3_combine(map->x, x, map->y, y), map->origin);
}

/* First `inner`, then `outer`. */
static inline struct affine affine_compose(const struct affine *outer, const struct affine *inner)
{
	return (struct affine){ affine_direction(outer, inner->x),
		                affine_direction(outer, inner->y),
		                affine_direction(outer, inner->z),
		                affine_point(outer, inner->origin) };
}

/* Returns false if it flattens space, and so has no inverse. */
static inline bool affine_invert(const struct affine *map, struct affine *inverse)
{
	struct vec3 a = vec3_cross(map->y, map->z), b = vec3_cross(map->z, map->x),
		    c = vec3_cross(map->x, map->y);
	double determinant = vec3_dot(map->x, a);
	if (!isnormal(determinant))
		return false;
	struct affine turn = { .x = vec3_scale((struct vec3){ a.x, b.x, c.x }, 1 / determinant),
		               .y = vec3_scale((struct vec3){ a.y, b.y, c.y }, 1 / determinant),
		               .z = vec3_scale((struct vec3){ a.z, b.z, c.z }, 1 / determinant) };
	turn.origin = vec3_scale(affine_direction(&turn, map->origin), -1);
	*inverse = turn;
	return true;
}

/* Turns two axes in their plane, taking `from` towards `to`. */
static inline void axes_turn(struct vec3 *from, struct vec3 *to, double degrees)
{
	if (degrees == 0)
		return;
	double cosine = cos(radians(degrees)), sine = sin(radians(degrees));
	struct vec3 turned = vec3_combine(*from, cosine, *to, sine);
	*to = vec3_combine(*from, -sine, *to, cosine);
	*from = turned;
}

static inline struct rect rect_from_box(struct box box)
{
	return (struct rect){ box.x, box.y, box.width, box.height };
}

/* `rect` is of whole pixels. */
static inline struct box box_from_rect(struct rect rect)
{
	return (struct box){ (int)rect.x, (int)rect.y, (int)rect.width, (int)rect.height };
}

static inline int box_area(struct box box)
{
	return box.width * box.height;
}

static inline bool box_equal(struct box a, struct box b)
{
	return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

/* Has no area if they do not meet. */
static inline struct box box_intersect(struct box a, struct box b)
{
	int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
	int right = MIN(a.x + a.width, b.x + b.width), bottom = MIN(a.y + a.height, b.y + b.height);
	return (struct box){ x, y, MAX(right - x, 0), MAX(bottom - y, 0) };
}

static inline struct rect rect_from_numbers(const double numbers[4])
{
	return (struct rect){ numbers[0], numbers[1], numbers[2], numbers[3] };
}

static inline struct vec2 rect_center(struct rect rect)
{
	return (struct vec2){ rect.x + rect.width / 2, rect.y + rect.height / 2 };
}

static inline bool rect_is_empty(struct rect rect)
{
	return !(rect.width > 0 && rect.height > 0);
}

static inline bool rect_has(struct rect rect, struct vec2 point)
{
	return point.x >= rect.x && point.x < rect.x + rect.width && point.y >= rect.y &&
	       point.y < rect.y + rect.height;
}

static inline struct rect rect_intersect(struct rect a, struct rect b)
{
	double x = MAX(a.x, b.x), y = MAX(a.y, b.y);
	return (struct rect){ x, y, MIN(a.x + a.width, b.x + b.width) - x,
		              MIN(a.y + a.height, b.y + b.height) - y };
}

static inline struct rect rect_union(struct rect a, struct rect b)
{
	double x = MIN(a.x, b.x), y = MIN(a.y, b.y);
	return (struct rect){ x, y, MAX(a.x + a.width, b.x + b.width) - x,
		              MAX(a.y + a.height, b.y + b.height) - y };
}

/* Cuts what `hole` leaves of `area` into four sides, some of which may be empty. */
static inline void rect_around(struct rect area, struct rect hole, struct rect sides[static 4])
{
	hole = rect_intersect(area, hole);
	if (rect_is_empty(hole))
		hole = (struct rect){ area.x, area.y, 0, 0 };
	double right = hole.x + hole.width, bottom = hole.y + hole.height;
	sides[0] = (struct rect){ area.x, area.y, area.width, hole.y - area.y };
	sides[1] = (struct rect){ area.x, bottom, area.width, area.y + area.height - bottom };
	sides[2] = (struct rect){ area.x, hole.y, hole.x - area.x, hole.height };
	sides[3] = (struct rect){ right, hole.y, area.x + area.width - right, hole.height };
}

/* Grows each side by `margin`, which may be negative. */
static inline struct rect rect_grow(struct rect rect, double margin)
{
	return (struct rect){ rect.x - margin, rect.y - margin, rect.width + 2 * margin,
		              rect.height + 2 * margin };
}

/* The whole pixels that `rect` touches. */
static inline struct rect rect_round_out(struct rect rect)
{
	rect = rect_grow(rect, -1e-6);
	double x = floor(rect.x), y = floor(rect.y);
	return (struct rect){ x, y, ceil(rect.x + rect.width) - x, ceil(rect.y + rect.height) - y };
}

/* What `part` of `from` becomes when `from` is laid over `to`. */
static inline struct rect rect_map(struct rect part, struct rect from, struct rect to)
{
	double across = to.width / from.width, down = to.height / from.height;
	return (struct rect){ to.x + (part.x - from.x) * across, to.y + (part.y - from.y) * down,
		              part.width * across, part.height * down };
}

/* The rectangle around where `rect` goes, leaving out z. */
static inline struct rect affine_bounds(const struct affine *map, struct rect rect)
{
	struct vec2 middle = rect_center(rect);
	struct vec3 center = affine_flat_point(map, middle.x, middle.y);
	double width = fabs(map->x.x) * rect.width + fabs(map->y.x) * rect.height;
	double height = fabs(map->x.y) * rect.width + fabs(map->y.y) * rect.height;
	return (struct rect){ center.x - width / 2, center.y - height / 2, width, height };
}

#endif
