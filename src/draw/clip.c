#include "draw/clip.h"

/* Well above the rounding of doubles, and well below anything visible. */
#define TOLERANCE 1e-6

/* Where a face goes under the map whose inverse is given. */
static struct vec3 move_face(struct vec3 normal, const struct affine *inverse)
{
	return (struct vec3){ vec3_dot(normal, inverse->x), vec3_dot(normal, inverse->y),
		              vec3_dot(normal, inverse->z) };
}

static bool is_upright(const struct affine *map)
{
	double least = fabs(map->origin.z) * TOLERANCE * TOLERANCE;
	return fabs(map->x.z) + fabs(map->y.z) <= least &&
	       MIN(fabs(map->x.y) + fabs(map->y.x), fabs(map->x.x) + fabs(map->y.y)) <= least;
}

/* The pixels whose centres it has, which a quad in its place would cover. */
static struct rect snap(struct rect rect)
{
	double x = ceil(rect.x - 0.5 - TOLERANCE), y = ceil(rect.y - 0.5 - TOLERANCE);
	return (struct rect){ x, y, ceil(rect.x + rect.width - 0.5 - TOLERANCE) - x,
		              ceil(rect.y + rect.height - 0.5 - TOLERANCE) - y };
}

bool draw_clip_narrow(struct draw_clip *clip, const struct affine *placement, struct rect box,
                      const struct clip_volume *volume)
{
	struct rect bounds =
		placed_bounds(placement, box,
	                      &(struct clip_volume){ clip->area, volume->near, volume->far, NULL });
	struct affine plane = { .x = placement->x, .y = placement->y, .z = placement->origin },
		      back;
	if (rect_is_empty(box) || rect_is_empty(bounds) || !affine_invert(&plane, &back)) {
		clip->area = (struct rect){ 0 };
		return true;
	}
	if (is_upright(placement)) {
		clip->area = snap(bounds);
		return true;
	}

	struct vec3 sides[] = { { 1, 0, -box.x },
		                { -1, 0, box.x + box.width },
		                { 0, 1, -box.y },
		                { 0, -1, box.y + box.height } };
	struct clip_faces *faces = &clip->faces;
	if (faces->count == (int)LENGTH(faces->normals))
		return false;
	for (size_t i = 0; i < LENGTH(sides); i++)
		faces->normals[faces->count++] = move_face(sides[i], &back);
	clip->area = rect_round_out(bounds);
	return true;
}

void draw_clip_move(struct draw_clip *clip, const struct affine *move)
{
	struct affine flat = affine_compose(move, &FLAT_PLACEMENT), back;
	clip->area = affine_bounds(&flat, clip->area);
	if (clip->faces.count && affine_invert(move, &back))
		for (int i = 0; i < clip->faces.count; i++)
			clip->faces.normals[i] = move_face(clip->faces.normals[i], &back);
}

bool draw_clip_has(const struct draw_clip *clip, struct vec2 point)
{
	for (int i = 0; i < clip->faces.count; i++)
		if (vec3_dot(clip->faces.normals[i], (struct vec3){ point.x, point.y, 1 }) < 0)
			return false;
	return rect_has(clip->area, point);
}

struct clip_volume draw_clip_volume(const struct draw_clip *clip, struct clip_volume volume)
{
	volume.area = rect_intersect(volume.area, clip->area);
	volume.faces = clip->faces.count ? &clip->faces : NULL;
	return volume;
}
