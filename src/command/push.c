/* The methods that put something over what is on screen, and take it away again. */
#include "command/schedule.h"
#include "command/show.h"

/* Leaves `stage` NULL if there is nothing to push, or not yet. */
static bool prepare(struct request *request, struct slide *slide, struct stage **stage)
{
	struct schedule *schedule = request_display(request)->schedule;
	if (schedule_extend_push(schedule, slide))
		return true;
	if (schedule_push_count(schedule) == MAX_PUSHES)
		return error_set(&request->error, "%d pushes are on already; \"pop\" one first",
		                 MAX_PUSHES);
	if (!slide_build(slide, request))
		return false;
	/* A file's stage is known by its name only now. */
	return request->incomplete ||
	       (!request->files.loading && schedule_extend_push(schedule, slide)) ||
	       slide_fetch(slide, request, stage);
}

static bool run_push(struct request *request, const void *data, json_t *json)
{
	if (show_came_later(request))
		return true;
	json_t *own_keys = json ? json_copy(json) : json_object();
	json_object_del(own_keys, "output");
	struct slide *slide = slide_create(own_keys, &request->error);
	json_decref(own_keys);
	struct stage *stage = NULL;
	bool ok = slide && prepare(request, slide, &stage);
	if (ok && stage && stage->background.a < 255)
		ok = show_check_unshared(request, stage);
	if (ok && stage && !request->files.loading) {
		server_commit(request->server);
		schedule_push(request_display(request)->schedule, slide, stage);
	} else {
		slide_destroy(slide);
	}
	object_unref((struct object *)stage);
	return ok;
}

const struct method push_method = {
	.name = "push",
	.help = "Put a stage or a picture over what is on screen, for a while or until pop",
	.params = { slide_properties, picture_properties, output_params },
	.params_size = sizeof(struct slide),
	.positional = { "stage" },
	.run = run_push,
};

struct pop_params {
	json_t *transition;
};

static const struct property pop_params[] = {
	{ FIELD(struct pop_params, transition), TRANSITION,
	  .help = "How to go back; by default as the push came" },
	{ 0 },
};

static bool run_pop(struct request *request, const void *data, json_t *json)
{
	const struct pop_params *params = data;
	struct schedule *schedule = request_display(request)->schedule;
	struct transition_options transition;
	properties_init(transition_properties, &transition);
	bool ok = !params->transition ||
	          (transition_from_json(params->transition, &transition, &request->error) &&
	           transition_fetch_mask(request, &transition));
	if (ok && !request->files.loading) {
		/* A push may run out just before its pop, which is nobody's mistake. */
		bool popped = schedule_push_count(schedule) > 0;
		if (popped)
			schedule_pop(schedule, params->transition ? &transition : NULL);
		request->result = json_pack("{s:b}", "popped", popped);
	}
	properties_finish(transition_properties, &transition);
	return ok;
}

const struct method pop_method = {
	.name = "pop",
	.help = "End the latest push",
	.result = "`popped`, which is false if no push was on",
	.params = { pop_params, output_params },
	.params_size = sizeof(struct pop_params),
	.run = run_pop,
};
