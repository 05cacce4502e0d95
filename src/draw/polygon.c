#include "draw/polygon.h"

#include <string.h>

struct box placement_cover(const struct affine *placement, int width, int height, struct box target)
{
	struct rect shown =
		rect_intersect(affine_bounds(placement, (struct rect){ 0, 0, width, height }),
	                       rect_from_box(target));
	double left = ceil(shown.x - 0.5), top = ceil(shown.y - 0.5);
	return box_from_rect((struct rect){ left, top, ceil(shown.x + shown.width - 0.5) - left,
	                                    ceil(shown.y + shown.height - 0.5) - top });
}

void polygon_init(struct polygon *polygon, struct rect rect)
{
	polygon->count = 4;
	polygon->corners[0] = (struct vec2){ rect.x, rect.y };
	polygon->corners[1] = (struct vec2){ rect.x + rect.width, rect.y };
	polygon->corners[2] = (struct vec2){ rect.x + rect.width, rect.y + rect.height };
	polygon->corners[3] = (struct vec2){ rect.x, rect.y + rect.height };
}

static void add_corner(struct polygon *polygon, struct vec2 corner)
{
	/* Rounding can make a sliver cross a line more than twice. */
	if (polygon->count < (int)LENGTH(polygon->corners))
		polygon->corners[polygon->count++] = corner;
}

/* Keeps the part where normal . (X, Y, W) + offset >= 0. */
static void clip_face(struct polygon *polygon, const struct affine *placement, struct vec3 normal,
                      double offset)
{
	struct vec3 line = { vec3_dot(normal, placement->x), vec3_dot(normal, placement->y),
		             vec3_dot(normal, placement->origin) + offset };
	struct vec2 corners[LENGTH(polygon->corners)];
	int count = polygon->count;
	memcpy(corners, polygon->corners, (size_t)count * sizeof(*corners));
	polygon->count = 0;
	for (int i = 0; i < count; i++) {
		struct vec2 a = corners[i], b = corners[(i + 1) % count];
		double side_a = line.x * a.x + line.y * a.y + line.z;
		double side_b = line.x * b.x + line.y * b.y + line.z;
		if (side_a >= 0)
			add_corner(polygon, a);
		if ((side_a >= 0) != (side_b >= 0)) {
			double t = side_a / (side_a - side_b);
			add_corner(polygon,
			           (struct vec2){ a.x + t * (b.x - a.x), a.y + t * (b.y - a.y) });
		}
	}
}

void polygon_clip(struct polygon *polygon, const struct affine *placement,
                  const struct clip_volume *volume)
{
	struct rect area = volume->area;
	clip_face(polygon, placement, (struct vec3){ 1, 0, -area.x }, 0);
	clip_face(polygon, placement, (struct vec3){ -1, 0, area.x + area.width }, 0);
	clip_face(polygon, placement, (struct vec3){ 0, 1, -area.y }, 0);
	clip_face(polygon, placement, (struct vec3){ 0, -1, area.y + area.height }, 0);
	clip_face(polygon, placement, (struct vec3){ 0, 0, 1 }, -volume->near);
	clip_face(polygon, placement, (struct vec3){ 0, 0, -1 }, volume->far);
	for (int i = 0; volume->faces && i < volume->faces->count; i++)
		clip_face(polygon, placement, volume->faces->normals[i], 0);
}

struct rect polygon_bounds(const struct polygon *polygon)
{
	if (polygon->count < 3)
		return (struct rect){ 0 };
	struct vec2 low = polygon->corners[0], high = low;
	for (int i = 1; i < polygon->count; i++) {
		struct vec2 corner = polygon->corners[i];
		low = (struct vec2){ MIN(low.x, corner.x), MIN(low.y, corner.y) };
		high = (struct vec2){ MAX(high.x, corner.x), MAX(high.y, corner.y) };
	}
	return (struct rect){ low.x, low.y, high.x - low.x, high.y - low.y };
}

struct rect placed_bounds(const struct affine *placement, struct rect shape,
                          const struct clip_volume *volume)
{
	struct polygon polygon;
	polygon_init(&polygon, shape);
	polygon_clip(&polygon, placement, volume);
	for (struct vec2 *corner = polygon.corners; corner < polygon.corners + polygon.count;
	     corner++) {
		struct vec3 at = affine_flat_point(placement, corner->x, corner->y);
		*corner = (struct vec2){ at.x / at.z, at.y / at.z };
	}
	return polygon_bounds(&polygon);
}
