#include "camera/view.h"

void view_init_2d(struct view *view, struct rect viewport, const struct pose_2d *pose,
                  struct vec2 shift)
{
	struct vec2 scaled = { pose->corner.x * pose->zoom, pose->corner.y * pose->zoom };
	if (pose->snap && pose->zoom == floor(pose->zoom))
		scaled = (struct vec2){ floor(scaled.x + 0.5), floor(scaled.y + 0.5) };

	struct affine turn = { .x.x = 1, .y.y = 1 };
	axes_turn(&turn.x, &turn.y, -pose->rotation);
	struct vec2 half = { viewport.width / 2, viewport.height / 2 };
	turn.origin =
		(struct vec3){ viewport.x + half.x + shift.x, viewport.y + half.y + shift.y, 1 };
	struct affine from_center = {
		.x.x = pose->zoom,
		.y.y = pose->zoom,
		.origin = { -scaled.x - half.x, -scaled.y - half.y, 0 },
	};
	*view = (struct view){
		.projection = affine_compose(&turn, &from_center),
		.volume = FLAT_VOLUME(viewport),
		.right = { 1, 0, 0 },
		.down = { 0, 1, 0 },
		.scroll = { scaled.x / pose->zoom, scaled.y / pose->zoom },
		.center = { (scaled.x + viewport.width / 2) / pose->zoom,
		            (scaled.y + viewport.height / 2) / pose->zoom },
	};
}

void view_init_flat(struct view *view, struct rect area)
{
	view_init_2d(view, area, &(struct pose_2d){ .corner = { area.x, area.y }, .zoom = 1 },
	             (struct vec2){ 0, 0 });
	/* Wherever the area lies, no camera has moved. */
	view->scroll = (struct vec2){ 0, 0 };
}

/* The camera's right, down and ahead, and its eye. */
static struct affine axes_of(const struct pose_3d *pose, double roll)
{
	struct affine axes = AFFINE_IDENTITY;
	axes_turn(&axes.z, &axes.x, pose->yaw);
	axes_turn(&axes.y, &axes.z, pose->pitch);
	axes_turn(&axes.x, &axes.y, roll);
	axes.origin = pose->eye;
	return axes;
}

static struct affine world_to_eye(const struct pose_3d *pose)
{
	struct affine axes = axes_of(pose, pose->roll);
	struct affine inverse = {
		.x = { axes.x.x, axes.y.x, axes.z.x },
		.y = { axes.x.y, axes.y.y, axes.z.y },
		.z = { axes.x.z, axes.y.z, axes.z.z },
	};
	inverse.origin = vec3_scale(affine_direction(&inverse, pose->eye), -1);
	return inverse;
}

struct matrix4 pose_view_matrix(const struct pose_3d *pose)
{
	struct affine map = world_to_eye(pose);
	return (struct matrix4){ {
		{ map.x.x, -map.x.y, -map.x.z, 0 },
		{ map.y.x, -map.y.y, -map.y.z, 0 },
		{ map.z.x, -map.z.y, -map.z.z, 0 },
		{ map.origin.x, -map.origin.y, -map.origin.z, 1 },
	} };
}

double focal_length(double view_height, double fov)
{
	return view_height / 2 / tan(radians(fov) / 2);
}

void view_init_3d(struct view *view, struct rect viewport, const struct pose_3d *pose,
                  const struct frustum *frustum, struct vec2 shift)
{
	double focal = focal_length(viewport.height, frustum->lens.fov);
	struct affine to_eye = world_to_eye(pose), level = axes_of(pose, 0);
	struct affine to_canvas = {
		.x.x = focal,
		.y.y = focal,
		.z = { viewport.x + viewport.width / 2 + shift.x,
		       viewport.y + viewport.height / 2 + shift.y, 1 },
	};
	*view = (struct view){
		.projection = affine_compose(&to_canvas, &to_eye),
		.volume = { viewport, frustum->lens.near, frustum->lens.far, NULL },
		.right = level.x,
		.down = level.y,
		.eye = pose->eye,
		.has_perspective = true,
		.frustum = *frustum,
	};

	struct matrix4 projection = frustum_projection(frustum), matrix = pose_view_matrix(pose);
	projection.columns[2][0] = -2 * shift.x / viewport.width;
	projection.columns[2][1] = 2 * shift.y / viewport.height;
	frustum_set_planes(&view->frustum, &projection, &matrix);
}

void pose_look_at(struct pose_3d *pose, struct vec3 target)
{
	struct vec3 gap = vec3_subtract(target, pose->eye);
	double level = hypot(gap.x, gap.z);
	if (level > 0)
		pose->yaw = atan2(gap.x, gap.z) / radians(1);
	if (level > 0 || gap.y != 0)
		pose->pitch = atan2(-gap.y, level) / radians(1);
}

bool view_project(const struct view *view, struct vec3 point, struct vec2 *on_canvas)
{
	const struct clip_volume *volume = &view->volume;
	struct vec3 at = affine_point(&view->projection, point);
	struct vec2 center = rect_center(volume->area);
	double depth = at.z > volume->near * 1e-6 ? at.z : volume->near;
	*on_canvas = (struct vec2){ center.x + (at.x - center.x * at.z) / depth,
		                    center.y + (at.y - center.y * at.z) / depth };
	return at.z >= volume->near && at.z <= volume->far &&
	       fabs(on_canvas->x - center.x) <= volume->area.width / 2 &&
	       fabs(on_canvas->y - center.y) <= volume->area.height / 2;
}

bool view_unproject(const struct view *view, struct vec2 on_canvas, double z, struct vec3 *point)
{
	/* X = x W and Y = y W are two linear equations in the world's x and y. */
	const struct affine *map = &view->projection;
	struct vec3 origin = affine_point(map, (struct vec3){ 0, 0, z });
	struct vec3 first = { map->x.x - on_canvas.x * map->x.z, map->y.x - on_canvas.x * map->y.z,
		              origin.x - on_canvas.x * origin.z };
	struct vec3 second = { map->x.y - on_canvas.y * map->x.z, map->y.y - on_canvas.y * map->y.z,
		               origin.y - on_canvas.y * origin.z };
	double determinant = first.x * second.y - first.y * second.x;
	double size = hypot(first.x, first.y) + hypot(second.x, second.y);
	if (fabs(determinant) <= size * size * 1e-12)
		return false;
	*point = (struct vec3){ (first.y * second.z - first.z * second.y) / determinant,
		                (first.z * second.x - first.x * second.z) / determinant, z };
	return affine_point(map, *point).z > 0;
}

static bool touches_frustum(const struct view *view, const struct affine *transform,
                            struct rect shape)
{
	struct vec2 center = rect_center(shape);
	struct vec3 across = vec3_scale(transform->x, shape.width / 2);
	struct vec3 down = vec3_scale(transform->y, shape.height / 2);
	double radius = sqrt(vec3_dot(across, across) + vec3_dot(down, down) +
	                     2 * fabs(vec3_dot(across, down)));
	return frustum_touches_sphere(&view->frustum,
	                              affine_flat_point(transform, center.x, center.y), radius);
}

bool view_may_show(const struct view *view, const struct affine *transform, struct rect shape)
{
	if (view->has_perspective)
		return touches_frustum(view, transform, shape) &&
		       (!view->is_narrowed ||
		        !rect_is_empty(view_visible_part(view, transform, shape)));
	const struct affine *projection = &view->projection;
	struct affine placement = { affine_direction(projection, transform->x),
		                    affine_direction(projection, transform->y),
		                    .origin = affine_point(projection, transform->origin) };
	return !rect_is_empty(rect_intersect(affine_bounds(&placement, shape), view->volume.area));
}

double view_depth(const struct view *view, const struct affine *transform, struct rect shape)
{
	struct vec3 ahead = { 0, 0, 1 };
	if (view->has_perspective)
		ahead = (struct vec3){ view->projection.x.z, view->projection.y.z,
			               view->projection.z.z };
	double across = vec3_dot(ahead, transform->x), down = vec3_dot(ahead, transform->y);
	return vec3_dot(ahead, transform->origin) +
	       MAX(across * shape.x, across * (shape.x + shape.width)) +
	       MAX(down * shape.y, down * (shape.y + shape.height));
}

struct rect view_visible_part(const struct view *view, const struct affine *transform,
                              struct rect shape)
{
	struct affine placement = affine_compose(&view->projection, transform);
	struct clip_volume volume = view->volume;
	volume.area = rect_grow(volume.area, ROUNDING_REACH);
	struct polygon polygon;
	polygon_init(&polygon, shape);
	polygon_clip(&polygon, &placement, &volume);
	return polygon_bounds(&polygon);
}
