/* What the CPU works out about a mesh: its outline, what a tap meets, and its lights. */
#include "draw/mesh.h"

/* Past this, the GPU's floats would overflow. */
#define MAX_MESH_REACH 1e15

static struct vec3 middle_of(const struct model *model)
{
	return vec3_combine(model->low, 0.5, model->high, 0.5);
}

static void enclose(struct vec2 ends[static 2], struct vec3 at, bool has_perspective)
{
	double w = has_perspective ? at.z : 1;
	ends[0] = (struct vec2){ fmin(ends[0].x, at.x / w), fmin(ends[0].y, at.y / w) };
	ends[1] = (struct vec2){ fmax(ends[1].x, at.x / w), fmax(ends[1].y, at.y / w) };
}

struct mesh_outline mesh_outline(const struct draw_mesh *mesh, const struct clip_volume *volume)
{
	struct vec3 low = mesh->model->low, high = mesh->model->high, corners[8];
	double nearest = INFINITY, farthest = -INFINITY;
	for (int i = 0; i < 8; i++) {
		corners[i] =
			affine_point(&mesh->placement,
		                     (struct vec3){ i & 1 ? high.x : low.x, i & 2 ? high.y : low.y,
		                                    i & 4 ? high.z : low.z });
		if (!(vec3_length(corners[i]) < MAX_MESH_REACH))
			return (struct mesh_outline){ 0 };
		nearest = fmin(nearest, corners[i].z);
		farthest = fmax(farthest, corners[i].z);
	}
	double near = mesh->has_perspective ? volume->near : -INFINITY;
	if (farthest < near || (mesh->has_perspective && nearest > volume->far))
		return (struct mesh_outline){ 0 };

	/* The corners that are far enough, and where their edges meet the near plane. */
	struct vec2 ends[] = { { INFINITY, INFINITY }, { -INFINITY, -INFINITY } };
	for (int i = 0; i < 8; i++) {
		if (corners[i].z < near)
			continue;
		enclose(ends, corners[i], mesh->has_perspective);
		for (int axis = 1; axis < 8; axis *= 2) {
			struct vec3 from = corners[i], to = corners[i ^ axis];
			if (to.z >= near)
				continue;
			double share = (from.z - near) / (from.z - to.z);
			struct vec3 cut = vec3_combine(from, 1 - share, to, share);
			enclose(ends, (struct vec3){ cut.x, cut.y, near }, true);
		}
	}
	return (struct mesh_outline){
		{ ends[0].x, ends[0].y, ends[1].x - ends[0].x, ends[1].y - ends[0].y },
		(nearest + farthest) / 2,
		farthest,
	};
}

/* `facing` is the sign of a front's area, or 0 if backs count too. NaN if it is missed. */
static double triangle_depth_at(const struct vec3 corners[static 3], double facing)
{
	double weights[3], area = 0, depth = 0;
	for (int i = 0; i < 3; i++) {
		weights[i] = vec3_cross(corners[(i + 1) % 3], corners[(i + 2) % 3]).z;
		area += weights[i];
		depth += weights[i] * corners[i].z;
	}
	bool is_inside = weights[0] * area >= 0 && weights[1] * area >= 0 && weights[2] * area >= 0;
	return is_inside && area != 0 && area * facing >= 0 ? depth / area : NAN;
}

double mesh_depth_at(const struct draw_mesh *mesh, const struct clip_volume *volume,
                     struct vec2 point)
{
	/* After this map, the point's ray is the Z axis. */
	struct affine centring = AFFINE_IDENTITY;
	struct vec3 *shift = mesh->has_perspective ? &centring.z : &centring.origin;
	shift->x = -point.x;
	shift->y = -point.y;
	struct affine map = affine_compose(&centring, &mesh->placement);

	double nearest = INFINITY;
	array_for_each(part, &mesh->model->parts) {
		bool has_backs = mesh->is_double_sided || part->material.double_sided;
		double facing = has_backs ? 0 : -copysign(1, affine_determinant(&map));
		for (size_t first = 0; first < part->indices.count; first += 3) {
			struct vec3 corners[3];
			for (size_t i = 0; i < 3; i++) {
				const struct model_vertex *vertex =
					&part->vertices.items[part->indices.items[first + i]];
				corners[i] = affine_point(&map, vec3_from_floats(vertex->position));
			}
			double depth = triangle_depth_at(corners, facing);
			if (!mesh->has_perspective ||
			    (depth >= volume->near && depth <= volume->far))
				nearest = fmin(nearest, depth);
		}
	}
	return nearest;
}

static void set_axes(float columns[static 3][3], const struct affine *map)
{
	vec3_to_floats(columns[0], map->x);
	vec3_to_floats(columns[1], map->y);
	vec3_to_floats(columns[2], map->z);
}

static void set_lane(float rows[static 4][MAX_MESH_LIGHTS], int lane, struct vec3 v, double last)
{
	rows[0][lane] = (float)v.x;
	rows[1][lane] = (float)v.y;
	rows[2][lane] = (float)v.z;
	rows[3][lane] = (float)last;
}

void mesh_light(struct draw_mesh *mesh, const struct affine *transform,
                const struct draw_light *lights, size_t count)
{
	struct mesh_lighting *lighting = &mesh->lighting;
	struct affine normals = affine_for_normals(transform);
	set_axes(lighting->axes, transform);
	set_axes(lighting->normal_axes, &normals);

	const struct model *model = mesh->model;
	struct vec3 middle = affine_point(transform, middle_of(model)), ambient = { 0 };
	double radius = vec3_length(vec3_subtract(affine_point(transform, model->high), middle));
	double strengths[MAX_MESH_LIGHTS] = { 0 };
	for (const struct draw_light *light = lights; light < lights + count; light++) {
		if (light->kind == LIGHT_AMBIENT) {
			ambient = vec3_add(ambient, light->color);
			continue;
		}
		double gap = fmax(vec3_length(vec3_subtract(light->place, middle)) - radius, 0);
		double strength = vec3_length(light->color) * (1 - gap * light->falloff);
		int weakest = 0;
		for (int lane = 1; lane < MAX_MESH_LIGHTS; lane++)
			weakest = strengths[lane] < strengths[weakest] ? lane : weakest;
		if (strength <= strengths[weakest])
			continue;
		strengths[weakest] = strength;
		bool is_point = light->kind == LIGHT_POINT;
		set_lane(lighting->places, weakest,
		         vec3_combine(light->place, 1, transform->origin, is_point ? -1 : 0),
		         is_point);
		set_lane(lighting->colors, weakest, light->color, light->falloff);
	}
	vec3_to_floats(lighting->ambient, ambient);
}
