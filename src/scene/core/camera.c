#include "scene/core/camera.h"

#include "camera/follow.h"
#include "scene/core/node.h"
#include "scene/effects/effect.h"

const char *const axes_names[] = { [AXES_BOTH] = "both", [AXES_X] = "x", [AXES_Y] = "y", NULL };

static void derive_viewport(const void *camera, double *viewport)
{
	struct rect area = camera_viewport(camera);
	viewport[0] = area.x;
	viewport[1] = area.y;
	viewport[2] = area.width;
	viewport[3] = area.height;
}

const struct property camera_properties[] = {
	{ FIELD(struct camera, viewport), COORDINATES(4),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_AREA, .derive = derive_viewport,
	  .help = "Its part of the canvas, as [x,y,w,h]; all of it by default" },
	{ FIELD(struct camera, follow), .type = PROPERTY_STRING,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_REFERENCE, .help = "The path of a node to follow" },
	{ FIELD(struct camera, follow_axes), CHOICE(axes_names), .help = "The axes to follow on" },
	{ FIELD(struct camera, damping), NUMBER(0, 1), .initial = { 1 },
	  .help = "The share of the gap that following closes in 1/60 s; 1 snaps" },
	EFFECTS_ROW,
	{ FIELD(struct camera, color_matrix), NUMBERS(20, -255, 255), .flags = PROPERTY_OPTIONAL,
	  .help = "Comes after its effects, and is laid out as the color_matrix effect's" },
	{ 0 },
};

static const struct camera_type *type_of(const struct camera *camera)
{
	return (const struct camera_type *)camera->object.type;
}

static const struct stage *stage_around(const struct camera *camera)
{
	return (const struct stage *)camera->object.parent;
}

struct camera *camera_next(const struct stage *stage, const struct camera *camera)
{
	struct list *link = camera ? camera->object.link.next : stage->object.children.next;
	if (link == &stage->object.children)
		return NULL;
	struct object *object = CONTAINER_OF(link, struct object, link);
	return object->type->kind == OBJECT_CAMERA ? (struct camera *)object : NULL;
}

void camera_make_automatic(struct camera *camera)
{
	camera->automatic = true;
	if (type_of(camera)->fit_to_stage)
		type_of(camera)->fit_to_stage(camera);
}

struct rect camera_viewport(const struct camera *camera)
{
	const double *area = camera->viewport;
	if (isnan(area[0]))
		return stage_canvas(stage_around(camera));
	double x = round(area[0]), y = round(area[1]);
	return (struct rect){ x, y, MAX(round(area[0] + area[2]) - x, 1),
		              MAX(round(area[1] + area[3]) - y, 1) };
}

void camera_view(const struct camera *camera, struct view *view)
{
	type_of(camera)->make_view(camera, view);
}

bool camera_locate(const struct camera *camera, const char *path, struct affine *transform)
{
	const struct object *node = path ? stage_find(stage_around(camera), path, NULL) : NULL;
	if (!node || node->type->kind != OBJECT_NODE)
		return false;
	*transform = node_world_transform((const struct node *)node);
	return vec3_length(transform->origin) < MAX_WORLD_EXTENT;
}

struct vec2 camera_shift(const struct camera *camera)
{
	struct vec2 shake = camera->shake.offset, punch = punch_offset(&camera->punch);
	return (struct vec2){ shake.x + punch.x, shake.y + punch.y };
}

struct vec3 camera_on_axes(const struct camera *camera, struct vec3 goal)
{
	if (camera->follow_axes == AXES_X)
		goal.y = camera->position.y;
	if (camera->follow_axes == AXES_Y)
		goal.x = camera->position.x;
	return goal;
}

void camera_approach(struct camera *camera, struct vec3 goal, double seconds)
{
	camera->position = follow_approach(camera->position, goal, camera->damping, seconds);
	camera->trailing = camera->damping > 0 && !vec3_equal(camera->position, goal);
}

static bool is_shaking_or_fading(const struct camera *camera)
{
	return camera->shake.time_left > 0 || camera->punch.time_left > 0 ||
	       camera->fade.elapsed < camera->fade.duration;
}

void cameras_advance(struct stage *stage, int64_t duration)
{
	camera_for_each(camera, stage) {
		stage->revision += duration > 0 && is_shaking_or_fading(camera);
		shake_advance(&camera->shake, duration);
		camera->punch.time_left = MAX(camera->punch.time_left - duration, 0);
		fade_advance(&camera->fade, duration);
		if (camera->automatic)
			camera_make_automatic(camera);
		camera->trailing = false;
		stage->revision += type_of(camera)->steer(camera, (double)duration / NS_PER_SECOND);
	}
}

bool cameras_are_moving(const struct stage *stage)
{
	camera_for_each(camera, stage)
		if (camera->trailing || is_shaking_or_fading(camera))
			return true;
	return false;
}

bool cameras_may_trail(const struct stage *stage)
{
	camera_for_each(camera, stage)
		if (camera->follow && camera->damping < 1)
			return true;
	return false;
}

bool cameras_may_watch(const struct stage *stage)
{
	camera_for_each(camera, stage)
		if (camera->follow || camera->object.type == &camera3d_type.base)
			return true;
	return false;
}
