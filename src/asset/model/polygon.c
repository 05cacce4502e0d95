/* Cuts a face into triangles, an ear at a time. */
#include "asset/model/polygon.h"

#include <string.h>

/* For each corner of a face. Past that, the rest of it becomes a fan. */
#define TESTS_PER_CORNER 2048

/* Above 0 if the way from `a` through `b` to `c` turns as the face does. */
static double turn(struct vec3 normal, const struct model_vertex *a, const struct model_vertex *b,
                   const struct model_vertex *c)
{
	struct vec3 at = vec3_from_floats(b->position);
	return vec3_dot(normal, vec3_cross(vec3_subtract(vec3_from_floats(c->position), at),
	                                   vec3_subtract(vec3_from_floats(a->position), at)));
}

static bool is_ear(struct vec3 normal, const struct model_vertex *corners, size_t count, size_t tip)
{
	const struct model_vertex *a = &corners[(tip + count - 1) % count], *b = &corners[tip],
				  *c = &corners[(tip + 1) % count];
	if (turn(normal, a, b, c) <= 0)
		return false;
	for (size_t i = 2; i < count - 1; i++) {
		const struct model_vertex *other = &corners[(tip + i) % count];
		if (turn(normal, a, b, other) > 0 && turn(normal, b, c, other) > 0 &&
		    turn(normal, c, a, other) >= 0)
			return false;
	}
	return true;
}

bool model_add_polygon(struct model_reader *reader, size_t surface, struct model_vertex *corners,
                       size_t count)
{
	struct vec3 normal = { 0 };
	for (size_t i = 0; i < count; i++)
		normal = vec3_add(normal,
		                  vec3_cross(vec3_from_floats(corners[i].position),
		                             vec3_from_floats(corners[(i + 1) % count].position)));
	size_t tests = 0, most = TESTS_PER_CORNER * count;
	for (size_t tip = 1; count >= 3; count--) {
		tip %= count;
		for (size_t tried = 0; count > 3 && tried < count && (tests += count) < most &&
		                       !is_ear(normal, corners, count, tip);
		     tried++)
			tip = (tip + 1) % count;
		struct model_vertex ear[] = { corners[(tip + count - 1) % count], corners[tip],
			                      corners[(tip + 1) % count] };
		if (!model_add_triangle(reader, surface, ear))
			return false;
		memmove(corners + tip, corners + tip + 1, (count - tip - 1) * sizeof(*corners));
	}
	return true;
}
