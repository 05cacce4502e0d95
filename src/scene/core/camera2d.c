#include "scene/core/camera.h"

struct camera2d {
	struct camera camera;
	double zoom, rotation;
	double bounds[4], deadzone[2];
	bool snap;
};

static const struct property camera2d_properties[] = {
	{ FIELD_NAMED("x", struct camera, position.x), COORDINATE,
	  .help = "The world's x at the view's left" },
	{ FIELD_NAMED("y", struct camera, position.y), COORDINATE,
	  .help = "The world's y at the view's top" },
	{ FIELD(struct camera2d, zoom), NUMBER(1e-4, 1e4), .initial = { 1 },
	  .help = "Canvas pixels for each of the world's" },
	{ FIELD(struct camera2d, rotation), COORDINATE,
	  .help = "Degrees that the camera turns clockwise, about the view's centre" },
	{ FIELD(struct camera2d, bounds), COORDINATES(4),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_AREA,
	  .help = "The part of the world to stay inside, as [x,y,w,h]" },
	{ FIELD(struct camera2d, deadzone), NUMBERS(2, 0, MAX_COORDINATE),
	  .flags = PROPERTY_UNIFORM,
	  .help = "The size of the zone, in the view's middle, where the target moves freely" },
	{ FIELD(struct camera2d, snap), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Scroll by whole pixels when the zoom is a whole number" },
	{ 0 },
};

static struct vec2 half_view(const struct camera2d *flat)
{
	struct rect viewport = camera_viewport(&flat->camera);
	return (struct vec2){ viewport.width / 2 / flat->zoom, viewport.height / 2 / flat->zoom };
}

/* The view's right and down, in the world. */
static struct affine axes_of(const struct camera2d *flat)
{
	struct affine axes = AFFINE_IDENTITY;
	axes_turn(&axes.x, &axes.y, flat->rotation);
	return axes;
}

static double excess(double offset, double allowed)
{
	double past = offset - CLAMP(offset, -allowed, allowed);
	return fabs(past) > 1e-7 ? past : 0; /* or rounding would never let it rest */
}

/* Where the least move takes the camera that puts `target` in the dead zone. */
static struct vec3 goal_for(const struct camera2d *flat, struct vec3 target)
{
	struct vec2 half = half_view(flat);
	struct affine axes = axes_of(flat);
	struct vec3 corner = flat->camera.position;
	struct vec3 offset = { target.x - half.x - corner.x, target.y - half.y - corner.y, 0 };
	double across = excess(vec3_dot(offset, axes.x), flat->deadzone[0] / 2 / flat->zoom);
	double down = excess(vec3_dot(offset, axes.y), flat->deadzone[1] / 2 / flat->zoom);
	return vec3_add(corner, affine_flat_point(&axes, across, down));
}

static double keep_between(double value, double low, double high)
{
	return low > high ? (low + high) / 2 : CLAMP(value, low, high);
}

/* The nearest position that shows nothing outside the bounds, or else centres them. */
static struct vec3 keep_inside(const struct camera2d *flat, struct vec3 position)
{
	struct rect bounds = rect_from_numbers(flat->bounds);
	if (isnan(bounds.x))
		return position;
	struct vec2 half = half_view(flat);
	struct affine axes = axes_of(flat);
	axes.origin = (struct vec3){ half.x, half.y, 0 };
	/* What the turned view covers, from its corner. */
	struct rect seen =
		affine_bounds(&axes, (struct rect){ -half.x, -half.y, 2 * half.x, 2 * half.y });
	position.x = keep_between(position.x, bounds.x - seen.x,
	                          bounds.x + bounds.width - seen.width - seen.x);
	position.y = keep_between(position.y, bounds.y - seen.y,
	                          bounds.y + bounds.height - seen.height - seen.y);
	return position;
}

static bool steer(struct camera *camera, double seconds)
{
	const struct camera2d *flat = (const struct camera2d *)camera;
	struct vec3 before = camera->position;
	camera->position = keep_inside(flat, camera->position);

	struct affine target;
	if (camera_locate(camera, camera->follow, &target)) {
		struct vec3 followed = camera_on_axes(camera, goal_for(flat, target.origin));
		camera_approach(camera, keep_inside(flat, followed), seconds);
	}
	return !vec3_equal(before, camera->position);
}

static void make_view(const struct camera *camera, struct view *view)
{
	const struct camera2d *flat = (const struct camera2d *)camera;
	struct vec2 corner = { camera->position.x, camera->position.y };
	struct pose_2d pose = { corner, flat->zoom, flat->rotation, flat->snap };
	view_init_2d(view, camera_viewport(camera), &pose, camera_shift(camera));
}

const struct camera_type camera2d_type = {
	.base = { .name = "camera2d",
	          .help = "A flat view that scrolls, zooms and turns",
	          .kind = OBJECT_CAMERA,
	          .child_kinds = 1U << OBJECT_EFFECT,
	          .size = sizeof(struct camera2d),
	          .tables = { camera2d_properties, camera_properties } },
	.steer = steer,
	.make_view = make_view,
};
