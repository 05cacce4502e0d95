/* Turns loose triangles into what a GPU draws: whole normals, and shared vertices. */
#include "asset/model/reader.h"
#include "draw/hash.h"

/* Faces that meet at more than about 55 degrees keep their edge. */
#define CREASE_COSINE 0.57
/* Where more than this many meet, each keeps its own normal, which bounds the work. */
#define MAX_SMOOTHED_FACES 256

static int compare_places(const void *a, const void *b)
{
	const struct model_vertex *const *first = a, *const *second = b;
	for (int i = 0; i < 3; i++)
		if ((*first)->position[i] != (*second)->position[i])
			return (*first)->position[i] < (*second)->position[i] ? -1 : 1;
	return 0;
}

/* By this, a face counts the same however it was cut into triangles. */
static double angle_at(const struct model_surface *surface, const struct model_vertex *corner)
{
	ptrdiff_t own = (corner - surface->corners.items) % 3;
	struct vec3 at = vec3_from_floats(corner->position), edges[2];
	for (int i = 0; i < 2; i++)
		edges[i] = vec3_subtract(vec3_from_floats(corner[(own + 1 + i) % 3 - own].position),
		                         at);
	return atan2(vec3_length(vec3_cross(edges[0], edges[1])), vec3_dot(edges[0], edges[1]));
}

/* The corners are at one place, and have their faces' normals. */
static void smooth(const struct model_surface *surface, struct model_vertex **corners, size_t count)
{
	struct vec3 faces[MAX_SMOOTHED_FACES];
	double angles[MAX_SMOOTHED_FACES];
	for (size_t i = 0; i < count; i++) {
		faces[i] = vec3_from_floats(corners[i]->normal);
		angles[i] = angle_at(surface, corners[i]);
	}
	for (size_t i = 0; i < count; i++) {
		struct vec3 sum = { 0 };
		for (size_t j = 0; j < count; j++)
			if (vec3_dot(faces[i], faces[j]) > CREASE_COSINE)
				sum = vec3_combine(sum, 1, faces[j], angles[j]);
		vec3_to_floats(corners[i]->normal, vec3_unit(sum));
	}
}

void surface_fill_normals(struct model_surface *surface)
{
	ARRAY(struct model_vertex *) bare = { 0 };
	for (size_t i = 0; i < surface->corners.count; i++) {
		struct model_vertex *corner = &surface->corners.items[i];
		if (vec3_length(vec3_from_floats(corner->normal)) > 0)
			continue;
		vec3_to_floats(corner->normal, triangle_normal(corner - i % 3));
		*array_push(&bare) = corner;
	}
	if (bare.count == 0)
		return;
	qsort(bare.items, bare.count, sizeof(struct model_vertex *), compare_places);
	for (size_t first = 0, end = 1; first < bare.count; first = end++) {
		while (end < bare.count &&
		       compare_places(&bare.items[first], &bare.items[end]) == 0)
			end++;
		if (end - first <= MAX_SMOOTHED_FACES)
			smooth(surface, bare.items + first, end - first);
	}
	array_finish(&bare);
}

static bool are_same(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct model_vertex)) == 0;
}

static void weld(struct model_part *part, const struct model_vertex *corners, size_t count)
{
	/* An open-addressed table of vertices, counted from 1. */
	size_t size = 2 * count;
	uint16_t *slots = xcalloc(size, sizeof(*slots));
	array_reserve(&part->indices, count);
	for (const struct model_vertex *corner = corners; corner < corners + count; corner++) {
		size_t at = HASH(0, *corner) % size;
		while (slots[at] && part->vertices.items &&
		       !are_same(&part->vertices.items[slots[at] - 1], corner))
			at = (at + 1) % size;
		if (!slots[at]) {
			*array_push(&part->vertices) = *corner;
			slots[at] = (uint16_t)part->vertices.count;
		}
		*array_push(&part->indices) = (uint16_t)(slots[at] - 1);
	}
	free(slots);
}

void surface_split(const struct model_surface *surface, struct model *model)
{
	size_t most = 3 * (size_t)MAX_PART_TRIANGLES;
	for (size_t first = 0; first < surface->corners.count; first += most) {
		struct model_part *part = array_push(&model->parts);
		*part = (struct model_part){ .material = surface->material };
		weld(part, surface->corners.items + first,
		     MIN(surface->corners.count - first, most));
		model->resource.bytes += part->vertices.capacity * sizeof(struct model_vertex) +
		                         part->indices.capacity * sizeof(uint16_t);
	}
}
