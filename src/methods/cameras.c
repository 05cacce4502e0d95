/* The methods that act on a camera. */
#include <stdlib.h>
#include <strings.h>

#include "controls/spot.h"
#include "scene/core/camera.h"
#include "server/method.h"
#include "server/value.h"

/* The first member of each method's parameters. */
struct camera_params {
	char *camera;
};

static const struct property camera_params[] = {
	{ FIELD(struct camera_params, camera), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "A camera's path, such as STAGE/camera" },
	{ 0 },
};

static struct camera *find_camera(struct call *call, const struct camera_params *params)
{
	struct object *object = call_find(call, params->camera);
	if (!object || object->type->kind == OBJECT_CAMERA)
		return (struct camera *)object;
	error_format(call->error, "%s: a %s is not a camera", params->camera, object->type->name);
	return NULL;
}

struct shake_params {
	struct camera_params target;
	double intensity, ms;
	enum axes axis;
};

static const struct property shake_params[] = {
	{ FIELD(struct shake_params, intensity), NUMBER(0, MAX_COORDINATE), .initial = { 8 },
	  .help = "The view moves by up to half this many pixels each way" },
	{ FIELD(struct shake_params, ms), DURATION, .initial = { 300 },
	  .help = "How long it lasts" },
	{ FIELD(struct shake_params, axis), CHOICE(axes_names), .help = "The axes to shake on" },
	{ 0 },
};

static bool run_shake(struct call *call, const void *data, json_t *json)
{
	const struct shake_params *params = data;
	struct camera *camera = find_camera(call, &params->target);
	if (!camera)
		return false;
	shake_start(&camera->shake, params->intensity, params->axis,
	            llround(params->ms * NS_PER_MS));
	scene_touch(call->server->scene, &camera->object);
	return true;
}

const struct method shake_method = {
	.name = "shake",
	.help = "Shake a camera's view",
	.params = { camera_params, shake_params },
	.params_size = sizeof(struct shake_params),
	.positional = { "camera" },
	.bindable = true,
	.run = run_shake,
};

struct punch_params {
	struct camera_params target;
	double x, y, intensity, ms;
	struct numbers_or_name direction;
};

static const struct property punch_params[] = {
	{ FIELD(struct punch_params, x), COORDINATE, .help = "Pixels to kick it rightwards" },
	{ FIELD(struct punch_params, y), COORDINATE, .help = "Pixels to kick it downwards" },
	{ FIELD(struct punch_params, direction), .type = PROPERTY_NUMBERS_OR_NAME, .count = 1,
	  .min = -MAX_COORDINATE, .max = MAX_COORDINATE,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_UNIFORM,
	  .help = "In place of x and y: right, down, left, up, or degrees clockwise from the "
	          "right" },
	{ FIELD(struct punch_params, intensity), NUMBER(0, MAX_COORDINATE),
	  .flags = PROPERTY_OPTIONAL,
	  .help = "Pixels to kick it; by default what x and y say, or else 8" },
	{ FIELD(struct punch_params, ms), DURATION, .initial = { 300 },
	  .help = "How long it takes to settle" },
	{ 0 },
};

static bool read_direction(const struct numbers_or_name *direction, double *degrees,
                           struct error *error)
{
	static const char *const names[] = { "right", "down", "left", "up" };
	if (!direction->name) {
		*degrees = isnan(direction->numbers[0]) ? 90 : direction->numbers[0];
		return true;
	}
	/* The command sends any single word as a name. */
	char *end;
	*degrees = strtod(direction->name, &end);
	if (end > direction->name && !*end && isfinite(*degrees))
		return true;
	for (size_t i = 0; i < LENGTH(names); i++) {
		*degrees = 90 * (double)i;
		if (strcasecmp(direction->name, names[i]) == 0)
			return true;
	}
	return error_set(error,
	                 "\"direction\" must be right, down, left, up or a number of degrees");
}

static bool run_punch(struct call *call, const void *data, json_t *json)
{
	const struct punch_params *params = data;
	struct camera *camera = find_camera(call, &params->target);
	double degrees, length = 8;
	if (!camera || !read_direction(&params->direction, &degrees, call->error))
		return false;
	double angle = radians(degrees);
	if (json_object_get(json, "x") || json_object_get(json, "y")) {
		if (params->direction.name || !isnan(params->direction.numbers[0]))
			return error_set(call->error,
			                 "give \"x\" and \"y\" or \"direction\", not both");
		angle = atan2(params->y, params->x);
		length = hypot(params->x, params->y);
	}
	if (length > 0 && !isnan(params->intensity))
		length = params->intensity;
	int64_t duration = llround(params->ms * NS_PER_MS);
	camera->punch =
		(struct punch){ { length * cos(angle), length * sin(angle) }, duration, duration };
	scene_touch(call->server->scene, &camera->object);
	return true;
}

const struct method punch_method = {
	.name = "punch",
	.help = "Kick a camera one way, from where it springs back",
	.params = { camera_params, punch_params },
	.params_size = sizeof(struct punch_params),
	.positional = { "camera" },
	.bindable = true,
	.run = run_punch,
};

struct fade_params {
	struct camera_params target;
	enum scanstage_direction direction;
	struct color color;
	double ms;
};

static const struct property fade_params[] = {
	{ FIELD(struct fade_params, direction), CHOICE(direction_names), .flags = PROPERTY_REQUIRED,
	  .help = "out goes to the colour, which then holds; in comes back from it" },
	{ FIELD(struct fade_params, color), COLOR(0, 0, 0, 255), .flags = PROPERTY_FROM_CONTEXT,
	  .help = "By default the colour that covers the view, or else black" },
	{ FIELD(struct fade_params, ms), DURATION, .initial = { 500 },
	  .help = "How long it takes" },
	{ 0 },
};

static bool run_fade(struct call *call, const void *data, json_t *json)
{
	const struct fade_params *params = data;
	struct camera *camera = find_camera(call, &params->target);
	if (!camera)
		return false;
	bool keeps_color = !json_object_get(json, "color") && fade_cover(&camera->fade) > 0;
	fade_start(&camera->fade, params->direction == SCANSTAGE_OUT,
	           keeps_color ? camera->fade.color : params->color,
	           llround(params->ms * NS_PER_MS));
	scene_touch(call->server->scene, &camera->object);
	return true;
}

const struct method fade_method = {
	.name = "fade",
	.help = "Fade a camera's view to or from a colour, while the stage moves on",
	.params = { camera_params, fade_params },
	.params_size = sizeof(struct fade_params),
	.positional = { "camera", "direction" },
	.bindable = true,
	.run = run_fade,
};

struct point_params {
	struct camera_params target;
	double x, y, z;
	enum space space;
};

static const struct property point_params[] = {
	{ FIELD(struct point_params, x), COORDINATE, .flags = PROPERTY_REQUIRED,
	  .help = "The point's x" },
	{ FIELD(struct point_params, y), COORDINATE, .flags = PROPERTY_REQUIRED,
	  .help = "The point's y" },
	{ FIELD(struct point_params, z), COORDINATE, .help = "The z in the world" },
	{ FIELD(struct point_params, space), CHOICE(space_names),
	  .help = "Where the view's point is: on the canvas, or on the screen as a screenshot has "
	          "it" },
	{ 0 },
};

/* Gives the camera's stage, or NULL. */
static const struct stage *find_view(struct call *call, const struct point_params *params,
                                     struct view *view)
{
	struct camera *camera = find_camera(call, &params->target);
	if (!camera)
		return NULL;
	camera_view(camera, view);
	const struct stage *stage = stage_of(&camera->object);
	if (params->space == SPACE_CANVAS ||
	    stack_find_seen(screen_stack(call->transaction->screen), stage) < STACK_PLACES)
		return stage;
	error_format(call->error,
	             "%s: its stage is not on the screen; show it, or leave out \"space\"",
	             params->target.camera);
	return NULL;
}

static bool run_project(struct call *call, const void *data, json_t *json)
{
	const struct point_params *params = data;
	struct screen *screen = call->transaction->screen;
	struct view view;
	const struct stage *stage = find_view(call, params, &view);
	if (!stage)
		return false;
	struct vec2 at;
	bool visible = view_project(&view, (struct vec3){ params->x, params->y, params->z }, &at);
	if (params->space == SPACE_SCREEN)
		at = spot_on_screen(
			spot_from_stage(screen, stack_find_seen(screen_stack(screen), stage), at));
	call->result = json_pack("{so so sb}", "x", number_to_json(at.x), "y", number_to_json(at.y),
	                         "visible", visible);
	return true;
}

const struct method project_method = {
	.name = "project",
	.help = "Find where a point of the world is on the canvas, and whether it is in view",
	.result = "The `x` and `y` on the canvas or the screen, and whether the point is `visible`",
	.params = { camera_params, point_params, output_params },
	.params_size = sizeof(struct point_params),
	.positional = { "camera" },
	.run = run_project,
};

static bool run_unproject(struct call *call, const void *data, json_t *json)
{
	const struct point_params *params = data;
	struct screen *screen = call->transaction->screen;
	struct view view;
	const struct stage *stage = find_view(call, params, &view);
	if (!stage)
		return false;
	struct vec2 at = { params->x, params->y };
	if (params->space == SPACE_SCREEN)
		at = spot_on_stage((struct spot){ screen, at, SPACE_SCREEN },
		                   stack_find_seen(screen_stack(screen), stage));
	struct vec3 point;
	if (!view_unproject(&view, at, params->z, &point))
		return error_set(
			call->error,
			"%s: the line of sight through (%g, %g) never meets the plane z = %g",
			params->target.camera, params->x, params->y, params->z);
	call->result = json_pack("{so so so}", "x", number_to_json(point.x), "y",
	                         number_to_json(point.y), "z", number_to_json(point.z));
	return true;
}

const struct method unproject_method = {
	.name = "unproject",
	.help = "Find the point of the world, at a given z, that is seen at a point of the canvas",
	.result = "The `x`, `y` and `z` in the world",
	.params = { camera_params, point_params, output_params },
	.params_size = sizeof(struct point_params),
	.positional = { "camera" },
	.run = run_unproject,
};
