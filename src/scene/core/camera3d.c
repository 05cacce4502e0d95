#include <string.h>

#include "draw/model.h"
#include "scene/core/camera.h"

#define DEFAULT_FOV 60
#define DEFAULT_FAR 1000
#define MIN_NEAR 1e-4

struct camera3d {
	struct camera camera;
	double yaw, pitch, roll;
	double fov, near, far;
	struct numbers_or_name look_at;
	double follow_offset[3], look_ahead[3];
	bool follow_turns;
	struct color fog_color;
	double fog_near, fog_far;
	struct vec3 home; /* where an automatic camera was last put */
};

static struct pose_3d pose_of(const struct camera3d *deep)
{
	return (struct pose_3d){ deep->camera.position, deep->yaw, deep->pitch, deep->roll };
}

static struct lens lens_of(const struct camera3d *deep)
{
	struct rect viewport = camera_viewport(&deep->camera);
	return (struct lens){ deep->fov, viewport.width / viewport.height, deep->near, deep->far };
}

static struct frustum frustum_of(const struct camera3d *deep)
{
	struct frustum frustum = { .lens = lens_of(deep) };
	/* Requests are checked, but an automatic camera's `far` follows its stage's size. */
	if (deep->far <= deep->near)
		frustum.lens.far = deep->near * (1 + 1e-6);
	return frustum;
}

static void derive_view(const void *camera, double *numbers)
{
	struct pose_3d pose = pose_of(camera);
	struct matrix4 matrix = pose_view_matrix(&pose);
	memcpy(numbers, matrix.columns, sizeof(matrix.columns));
}

static void derive_projection(const void *camera, double *numbers)
{
	struct frustum frustum = frustum_of(camera);
	struct matrix4 matrix = frustum_projection(&frustum);
	memcpy(numbers, matrix.columns, sizeof(matrix.columns));
}

static void derive_follow_offset(const void *camera, double *offset)
{
	const struct camera3d *deep = camera;
	offset[0] = offset[1] = 0;
	offset[2] = -focal_length(camera_viewport(camera).height, deep->fov);
}

static void derive_fog_far(const void *camera, double *distance)
{
	*distance = ((const struct camera3d *)camera)->far;
}

#define OWN(member) FIELD(struct camera3d, member)

static const struct property camera3d_properties[] = {
	{ FIELD_NAMED("x", struct camera, position.x), COORDINATE, .help = "The eye's x" },
	{ FIELD_NAMED("y", struct camera, position.y), COORDINATE, .help = "The eye's y" },
	{ FIELD_NAMED("z", struct camera, position.z), COORDINATE, .help = "The eye's z" },
	{ OWN(yaw), COORDINATE, .unsets = "look_at", .help = "Degrees to the right" },
	{ OWN(pitch), COORDINATE, .unsets = "look_at", .help = "Degrees upwards" },
	{ OWN(roll), COORDINATE, .help = "Degrees of bank, clockwise" },
	{ OWN(fov), NUMBER(0.01, 179.99), .initial = { DEFAULT_FOV },
	  .help = "The vertical angle of view" },
	{ OWN(near), NUMBER(MIN_NEAR, MAX_COORDINATE), .initial = { 0.1 },
	  .flags = PROPERTY_INTERLOCKS, .help = "Nothing nearer is drawn" },
	{ OWN(far), NUMBER(MIN_NEAR, MAX_COORDINATE), .initial = { DEFAULT_FAR },
	  .flags = PROPERTY_INTERLOCKS, .help = "Nothing farther is drawn" },
	{ OWN(look_at), .type = PROPERTY_NUMBERS_OR_NAME, .count = 3, .min = -MAX_COORDINATE,
	  .max = MAX_COORDINATE, .flags = PROPERTY_OPTIONAL | PROPERTY_REFERENCE,
	  .help = "A point, or a node's path, to keep facing until yaw or pitch is set" },
	{ OWN(follow_offset), COORDINATES(3), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_follow_offset,
	  .help = "From the target to the eye; by default straight back, to a scale of 1" },
	{ OWN(look_ahead), COORDINATES(3), .flags = PROPERTY_OPTIONAL,
	  .help = "While following, face the target plus this" },
	{ OWN(follow_turns), .type = PROPERTY_BOOLEAN,
	  .help = "Turn follow_offset and look_ahead with the target" },
	{ OWN(fog_color), COLOR(0, 0, 0, 0),
	  .help = "What distant things fade to; clear is no fog" },
	{ OWN(fog_near), NUMBER(0, MAX_COORDINATE), .help = "The depth where fog begins" },
	{ OWN(fog_far), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_fog_far, .help = "The depth where fog is full; by default `far`" },
	{ REPORTED("view", PROPERTY_NUMBERS), .count = 16, .derive = derive_view,
	  .help = "The view matrix, column by column, as OpenGL has it" },
	{ REPORTED("projection", PROPERTY_NUMBERS), .count = 16, .derive = derive_projection,
	  .help = "The projection matrix, likewise" },
	{ 0 },
};

static bool check(const struct object *object, struct error *error)
{
	struct lens lens = lens_of((const struct camera3d *)object);
	return frustum_set_lens(&(struct frustum){ 0 }, &lens, error);
}

/* It keeps up with the stage's size for as long as nobody has moved it. */
static void fit_to_stage(struct camera *camera)
{
	struct camera3d *deep = (struct camera3d *)camera;
	if (!vec3_equal(camera->position, deep->home))
		return;
	struct rect canvas = stage_canvas((const struct stage *)camera->object.parent);
	double distance = focal_length(canvas.height, DEFAULT_FOV);
	if (deep->far == DEFAULT_FAR - deep->home.z)
		deep->far = DEFAULT_FAR + distance;
	camera->position = deep->home =
		(struct vec3){ canvas.width / 2, canvas.height / 2, -distance };
}

static struct vec3 beside(const struct camera3d *deep, const struct affine *target,
                          const double *offset)
{
	struct affine axes = AFFINE_IDENTITY;
	if (deep->follow_turns)
		axes = (struct affine){ .x = vec3_unit(target->x),
			                .y = vec3_unit(target->y),
			                .z = vec3_unit(target->z) };
	axes.origin = target->origin;
	return affine_point(&axes, vec3_from_numbers(offset));
}

static void face(struct camera3d *deep, struct vec3 point)
{
	struct pose_3d pose = pose_of(deep);
	pose_look_at(&pose, point);
	deep->yaw = pose.yaw;
	deep->pitch = pose.pitch;
}

static void follow(struct camera3d *deep, const struct affine *target, double seconds)
{
	double offset[3];
	memcpy(offset, deep->follow_offset, sizeof(offset));
	if (isnan(offset[0]))
		derive_follow_offset(deep, offset);
	camera_approach(&deep->camera, camera_on_axes(&deep->camera, beside(deep, target, offset)),
	                seconds);
	if (!isnan(deep->look_ahead[0]))
		face(deep, beside(deep, target, deep->look_ahead));
}

static bool steer(struct camera *camera, double seconds)
{
	struct camera3d *deep = (struct camera3d *)camera;
	struct pose_3d before = pose_of(deep);
	struct affine target;
	if (camera_locate(camera, camera->follow, &target))
		follow(deep, &target, seconds);
	if (camera_locate(camera, deep->look_at.name, &target))
		face(deep, target.origin);
	else if (!isnan(deep->look_at.numbers[0]))
		face(deep, vec3_from_numbers(deep->look_at.numbers));
	return !vec3_equal(before.eye, camera->position) || before.yaw != deep->yaw ||
	       before.pitch != deep->pitch;
}

static void make_view(const struct camera *camera, struct view *view)
{
	const struct camera3d *deep = (const struct camera3d *)camera;
	struct pose_3d pose = pose_of(deep);
	struct frustum frustum = frustum_of(deep);
	view_init_3d(view, camera_viewport(camera), &pose, &frustum, camera_shift(camera));
	view->fog = (struct draw_fog){ deep->fog_color, deep->fog_near,
		                       isnan(deep->fog_far) ? deep->far : deep->fog_far };
}

const struct camera_type camera3d_type = {
	.base = { .name = "camera3d",
	          .help = "A view in perspective",
	          .kind = OBJECT_CAMERA,
	          .child_kinds = 1U << OBJECT_EFFECT,
	          .size = sizeof(struct camera3d),
	          .tables = { camera3d_properties, camera_properties },
	          .check = check },
	.fit_to_stage = fit_to_stage,
	.steer = steer,
	.make_view = make_view,
};
