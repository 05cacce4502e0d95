#include "camera/follow.h"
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

static struct pose_2d pose_at(const struct camera2d *flat, struct vec3 position)
{
	return (struct pose_2d){
		{ position.x, position.y }, flat->zoom, flat->rotation, flat->snap
	};
}

static struct vec3 keep_inside(const struct camera2d *flat, struct vec3 position)
{
	if (isnan(flat->bounds[0]))
		return position;
	struct pose_2d pose = pose_at(flat, position);
	struct vec2 corner = follow_keep_inside(&pose, camera_viewport(&flat->camera),
	                                        rect_from_numbers(flat->bounds));
	return (struct vec3){ corner.x, corner.y, 0 };
}

static bool steer(struct camera *camera, double seconds)
{
	const struct camera2d *flat = (const struct camera2d *)camera;
	struct vec3 before = camera->position;
	camera->position = keep_inside(flat, camera->position);

	struct affine target;
	if (camera_locate(camera, camera->follow, &target)) {
		struct pose_2d pose = pose_at(flat, camera->position);
		struct vec2 goal =
			follow_goal_2d(&pose, camera_viewport(camera),
		                       (struct vec2){ target.origin.x, target.origin.y },
		                       (struct vec2){ flat->deadzone[0], flat->deadzone[1] });
		struct vec3 followed = camera_on_axes(camera, (struct vec3){ goal.x, goal.y, 0 });
		camera_approach(camera, keep_inside(flat, followed), seconds);
	}
	return !vec3_equal(before, camera->position);
}

static void make_view(const struct camera *camera, struct view *view)
{
	struct pose_2d pose = pose_at((const struct camera2d *)camera, camera->position);
	view_init_2d(view, camera_viewport(camera), &pose, camera->shake.offset);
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
