#include "builder/animation.h"
#include "server/method.h"

static const struct property path_param[] = {
	{ FIELD(struct animate_params, path), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "The object: a stage, a node or a camera" },
	{ 0 },
};

static bool run_animate(struct call *call, const void *params, json_t *json)
{
	struct server *server = call->server;
	struct animation *animation =
		make_animation(call->transaction, server->scene->root, params, json);
	if (!animation)
		return false;
	scene_animate(server->scene, animation);
	scene_clock_reschedule(server->clock);
	return true;
}

const struct method animate_method = {
	.name = "animate",
	.help = "Move an object's numbers and colours to new values over time",
	.params = { path_param, animation_keys },
	.params_size = sizeof(struct animate_params),
	.positional = { "path" },
	.batchable = true,
	.run = run_animate,
};
