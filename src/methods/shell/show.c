/* The methods that choose what is on screen. */
#include <string.h>

#include "builder/gpu.h"
#include "builder/reload.h"
#include "builder/transition.h"
#include "server/request.h"
#include "server/session.h"
#include "server/value.h"
#include "state/state.h"

struct show_params {
	struct picture_options picture; /* first, where picture_properties expects it */
	char *stage;
	struct file_value file;
	json_t *transition;
	bool wait;
};

static const struct property show_params[] = {
	{ FIELD(struct show_params, stage), .type = PROPERTY_STRING, .help = "The stage to show" },
	{ FIELD(struct show_params, file), FILE_OF(ASSET_DOCUMENT),
	  .help = "A stage file to load and show" },
	{ FIELD(struct show_params, transition), TRANSITION,
	  .help = "How to get there; a cut by default" },
	{ FIELD(struct show_params, wait), .type = PROPERTY_BOOLEAN,
	  .help = "Answer only once it is fully on screen" },
	{ 0 },
};

/* Whether no fault can be seen in a queued `show` for `screen`, ahead of its turn. */
static bool is_sound(const struct request *request, const struct screen *screen,
                     bool scene_is_final)
{
	const struct server *server = request->transaction.server;
	json_t *json = request->message.params, *wait = json_object_get(json, "wait");
	struct error error;
	struct slide *slide = slide_create(json, &error);
	bool sound = slide && (!wait || json_is_boolean(wait)) &&
	             check_keys(request->method->params, json, &error) &&
	             method_find_screen(server, json, &error) == screen;
	if (sound && slide->stage && scene_is_final) {
		const struct object *object = scene_find(server->scene, slide->stage, NULL);
		sound = object && object->type == &stage_type;
	}
	slide_destroy(slide);
	return sound;
}

/* A later show cannot overtake this one while it holds up their session. */
static bool has_later_show(const struct request *first)
{
	bool scene_is_final = true; /* no request so far could add a stage */
	list_for_each(struct request, request, &first->session->queue, link) {
		bool is_show = request->method == first->method;
		if (is_show && request != first &&
		    is_sound(request, first->transaction.screen, scene_is_final))
			return true;
		scene_is_final &= is_show || request->message.refusal;
	}
	return false;
}

/* Where there was a choice, the answer tells how it fell. */
static json_t *make_result(const struct slide *slide)
{
	const struct picture_options *picture = &slide->picture;
	if (slide->file.path)
		return json_pack("{s:s}", "stage", slide->stage);
	if (!json_is_array(json_object_get(slide->json, "image")) &&
	    !(picture->image.path && picture->text))
		return NULL;
	return picture->shown ? json_pack("{s:o}", "image", path_to_json(picture->shown))
	                      : json_pack("{s:s}", "text", picture->text);
}

/* A file's stage is kept by itself, since it stays in the scene when another shows. */
static void keep(struct call *call, const struct slide *slide, struct stage *stage)
{
	if (slide->file.path)
		state_keep_stage(call, slide->json, stage);
	else if (slide->stage)
		state_keep_named_stage(call, stage, reload_access(call->server, stage));
	json_t *params =
		slide->stage ? json_pack("{ss}", "stage", slide->stage) : json_copy(slide->json);
	json_object_del(params, "transition");
	json_object_del(params, "wait");
	state_keep(call, "show", params);
	json_decref(params);
}

static bool show(struct call *call, struct slide *slide, bool waits)
{
	struct transaction *transaction = call->transaction;
	struct shell *shell = shell_for(transaction);
	if (shell_stands_by(shell, transaction))
		return true;
	struct stage *stage = NULL;
	bool ok = slide_build(slide, transaction) && slide_fetch(slide, transaction, &stage) &&
	          (!stage || check_canvas(transaction, shell->screen, stage));
	if (ok && transaction->files.loading)
		transaction_lead(transaction);
	if (ok && !transaction_is_waiting(transaction)) {
		transaction_commit(transaction);
		shell_claim(shell, transaction);
		keep(call, slide, stage);
		call->result = make_result(slide);
		if (waits)
			call->request->state = REQUEST_UNANSWERED;
		shell_show(shell, stage, slide_transition(slide),
		           waits ? &call->request->waiter : NULL);
	}
	object_unref((struct object *)stage);
	return ok;
}

static bool run_show(struct call *call, const void *data, json_t *json)
{
	const struct show_params *params = data;
	struct slide *slide = slide_create(json, call->error);
	bool ok = slide && (shell_is_superseded(call) || show(call, slide, params->wait));
	if (!ok && strstr(call->error->message, "a folder, not a regular file"))
		error_format(call->error, "%s; use `playlist` to play a folder",
		             call->error->message);
	slide_destroy(slide);
	return ok;
}

const struct method show_method = {
	.name = "show",
	.help = "Put a stage, a picture or a video on screen",
	.result = "The `stage` of a file; the `image` or `text` that showed, if there were "
		  "fallbacks; or `superseded` if a later change overtook it",
	.params = { show_params, picture_properties, output_params },
	.params_size = sizeof(struct show_params),
	.positional = { "stage" },
	.bindable = true,
	.run = run_show,
	.steps_aside = has_later_show,
};

struct transition_params {
	struct transition_options options; /* first, where transition_properties expects it */
	enum scanstage_direction direction;
};

static const struct property direction_params[] = {
	{ FIELD(struct transition_params, direction), CHOICE(direction_names),
	  .flags = PROPERTY_REQUIRED, .help = "Whether to cover the screen or reveal the stage" },
	{ 0 },
};

static bool run_transition(struct call *call, const void *data, json_t *json)
{
	const struct transition_params *params = data;
	struct transition_options options = params->options;
	if (!transition_check(&options, call->error) ||
	    !transition_fetch_mask(call->transaction, &options))
		return false;
	if (!transaction_is_waiting(call->transaction)) {
		screen_start_transition(call->transaction->screen, &options, params->direction);
		players_update(&call->server->shells->players);
	}
	resource_unref(options.mask.content);
	return true;
}

const struct method transition_method = {
	.name = "transition",
	.help = "Cover or reveal what is showing",
	.params = { transition_properties, direction_params, output_params },
	.params_size = sizeof(struct transition_params),
	.positional = { "type", "direction" },
	.bindable = true,
	.run = run_transition,
};
