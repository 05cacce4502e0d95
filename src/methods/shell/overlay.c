/* The method that lays a stage over all else on a screen, and takes it off again. */
#include <string.h>

#include "builder/reload.h"
#include "server/method.h"
#include "server/value.h"
#include "state/state.h"

struct overlay_params {
	struct picture_options picture; /* first, where picture_properties expects it */
	char *stage;
	struct file_value file;
	char *name;
	bool remove;
};

static const struct property overlay_params[] = {
	{ FIELD(struct overlay_params, stage), .type = PROPERTY_STRING,
	  .help = "The stage to lay over the screen" },
	{ FIELD(struct overlay_params, file), FILE_OF(ASSET_DOCUMENT),
	  .help = "A stage file to load and lay over the screen" },
	{ FIELD(struct overlay_params, name), .type = PROPERTY_STRING,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "What to call it, and a file's stage; by default as the stage or the picture. It "
	          "takes the place of an overlay of that name" },
	{ FIELD(struct overlay_params, remove), .type = PROPERTY_BOOLEAN,
	  .help = "Take it off instead" },
	{ 0 },
};

static bool agree_on(const json_t *a, const json_t *b, const char *key)
{
	return json_equal(json_object_get(a, key), json_object_get(b, key));
}

/* By its name, or else by what it shows. A schedule may ask twice, which is nobody's mistake. */
static bool take_off(struct call *call, const struct overlay_params *params, const json_t *json)
{
	struct shell *shell = shell_for(call->transaction);
	if (!params->name && !params->stage && !params->file.path && !params->picture.image.path)
		return error_set(call->error, "give the \"name\" of the overlay to remove");
	const char *name = params->name ? params->name : params->stage;
	size_t place = MAX_STACK;
	for (; place < STACK_PLACES && shell->stack.stages[place]; place++) {
		const struct slide *slide = shell->layers[place].slide;
		if (name ? strcmp(shell_overlay_name(shell, place), name) == 0
		         : agree_on(slide->json, json, params->file.path ? "file" : "image"))
			break;
	}
	bool is_on = place < STACK_PLACES && shell->stack.stages[place];
	/* It may be the settings' overlay, which still loads. */
	if (!is_on && call->server->first_stages) {
		transaction_block(call->transaction, &call->server->stage_seekers);
		return true;
	}
	transaction_commit(call->transaction);
	if (is_on || name)
		state_drop_overlay(call, is_on ? shell_overlay_name(shell, place) : name);
	if (is_on)
		shell_remove_overlay(shell, place);
	call->result = json_pack("{sb}", "removed", is_on);
	return true;
}

static json_t *choose_name(const struct overlay_params *params, const struct slide *slide)
{
	const char *shown = slide->picture.shown;
	return text_to_json(params->name   ? params->name
	                    : slide->stage ? slide->stage
	                    : shown        ? basename(shown)
	                                   : "text");
}

/* Takes the slide, unless it fails or has to wait. */
static bool put_on(struct call *call, const struct overlay_params *params, struct slide **slide,
                   struct stage *stage)
{
	struct shell *shell = shell_for(call->transaction);
	json_t *name = choose_name(params, *slide);
	json_object_set_new((*slide)->json, "name", name);
	if (shell_find_overlay(shell, json_string_value(name)) == STACK_PLACES)
		return error_set(call->error, "%d overlays are on already; remove one first",
		                 MAX_OVERLAYS);
	if (transaction_is_waiting(call->transaction))
		return true;
	/* That may take others off, whose stages it removes. */
	transaction_commit(call->transaction);
	stage->has_background |= params->picture.background != NULL;
	stage->is_setting |= call->transaction->is_first;
	if (params->stage)
		state_keep_named_stage(call, stage, reload_access(call->server, stage));
	state_keep(call, "overlay", (*slide)->json);
	shell_set_overlay(shell, shell_find_overlay(shell, json_string_value(name)), *slide, stage);
	*slide = NULL;
	call->result = json_pack("{sO}", "name", name);
	return true;
}

/* Whether another screen's overlay has that name, and is of another file. */
static bool is_name_taken(struct call *call, const char *name, const json_t *json)
{
	shell_for_each(shell, call->server->shells) {
		const struct slide *other = shell_overlay(shell, name);
		if (shell->screen != call->transaction->screen && other &&
		    !agree_on(other->json, json, "file"))
			return true;
	}
	return false;
}

static bool run_overlay(struct call *call, const void *data, json_t *json)
{
	const struct overlay_params *params = data;
	if (params->name && !object_check_name(params->name, call->error))
		return error_prefix(call->error, "name");
	if (params->remove)
		return take_off(call, params, json);

	/* To a slide, a name is that of its file's stage. */
	json_t *subject = json ? json_copy(json) : json_object();
	if (!params->file.path || (params->name && is_name_taken(call, params->name, json)))
		json_object_del(subject, "name");
	struct slide *slide = slide_create(subject, call->error);
	json_decref(subject);
	struct stage *stage = NULL;
	bool ok = slide && slide_build(slide, call->transaction) &&
	          slide_fetch(slide, call->transaction, &stage) &&
	          (!stage || put_on(call, params, &slide, stage));
	slide_destroy(slide);
	object_unref((struct object *)stage);
	return ok;
}

const struct method overlay_method = {
	.name = "overlay",
	.help = "Lay a stage or a picture over whatever a screen shows, until it is removed",
	.result = "Its `name`; or `removed`, which is false if no such overlay was on",
	.params = { overlay_params, picture_properties, output_params },
	.params_size = sizeof(struct overlay_params),
	.positional = { "stage" },
	.bindable = true,
	.run = run_overlay,
};
