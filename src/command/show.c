/* The methods that choose what is on screen. */
#include "command/show.h"

#include "command/load.h"
#include "command/picture.h"
#include "command/reload.h"
#include "command/schedule.h"
#include "command/value.h"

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

bool transition_from_json(json_t *json, struct transition_options *options, struct error *error)
{
	json = json_is_string(json) ? json_pack("{s:O}", "type", json) : json_incref(json);
	bool ok = check_keys((const struct property *[]){ transition_properties, NULL }, json,
	                     error) &&
	          fields_from_json(transition_properties, options, json, error) &&
	          transition_check(options, error);
	json_decref(json);
	return ok || error_prefix(error, "transition");
}

bool transition_fetch_mask(struct request *request, struct transition_options *options)
{
	if (!options->mask.path)
		return true;
	/* It will be stretched, so either of its sides may need the screen's longer one. */
	struct box area = screen_area(request_display(request)->screen);
	int longest = MIN(MAX(area.width, area.height), MAX_TEXTURE_SIZE);
	struct asset_query query = {
		.kind = ASSET_IMAGE,
		.path = options->mask.path,
		.fit_width = longest,
		.fit_height = longest,
	};
	if (!request_files_get(&request->files, &query, &options->mask.content, &request->error))
		return error_prefix(&request->error, "mask");
	resource_ref(options->mask.content);
	return true;
}

bool show_check_unshared(struct request *request, const struct stage *stage)
{
	display_for_each(other, request->server)
		if (other != request_display(request) && schedule_has_stage(other->schedule, stage))
			return error_set(&request->error,
			                 "%s is on the output \"%s\", and a "
			                 "see-through push can be on only one; "
			                 "load a copy under another \"name\"",
			                 stage->object.name, other->name);
	return true;
}

struct stage *show_find_stage(struct request *request, const char *name)
{
	struct object *object = scene_find(request->server->scene, name, &request->error);
	if (!object)
		return NULL;
	if (object->type != &stage_type) {
		error_format(&request->error, "%s is a %s, not a stage", name, object->type->name);
		return NULL;
	}
	const struct stage *stage = (struct stage *)object;
	return !stage_seen_beneath(stage) || show_check_unshared(request, stage)
	               ? object_ref(object)
	               : NULL;
}

bool show_came_later(struct request *request)
{
	if (request->serial >= request_display(request)->last_show)
		return false;
	request->result = json_pack("{s:b}", "superseded", true);
	return true;
}

void show_overtake_earlier(struct request *show)
{
	struct display *display = request_display(show);
	display->last_show = show->serial;
	list_for_each(struct session, session, &show->server->sessions, link)
		list_for_each(struct request, request, &session->queue, link)
			if (request != show && request_is_decoding_show(request) &&
			    request_display(request) == display)
				request_overtake(request);
}

static bool check_show(const struct show_params *params, json_t *json,
                       struct transition_options *transition, struct error *error)
{
	if (!picture_check(json, !!params->stage + !!params->file.path, error))
		return false;
	return !params->transition || transition_from_json(params->transition, transition, error);
}

bool request_is_sound_show(const struct request *request, const struct display *display,
                           bool scene_is_final)
{
	if (!request_is_show(request))
		return false;
	struct error error;
	struct transition_options transition;
	struct show_params params;
	properties_init(show_params, &params);
	properties_init(transition_properties, &transition);
	bool sound = check_keys(show_method.params, request->params, &error) &&
	             method_find_display(request->server, request->params, &error) == display &&
	             fields_from_json(show_params, &params, request->params, &error) &&
	             check_show(&params, request->params, &transition, &error);
	if (sound && params.stage && scene_is_final) {
		const struct object *object =
			scene_find(request->server->scene, params.stage, NULL);
		sound = object && object->type == &stage_type;
	}
	properties_finish(transition_properties, &transition);
	properties_finish(show_params, &params);
	return sound;
}

/* Leaves `stage` NULL while the picture is being decoded. */
static bool get_picture(struct request *request, json_t *json, struct stage **stage)
{
	const char *shown;
	if (!picture_get_stage(request, json, stage, &shown))
		return false;
	/* Where there was a choice, the answer tells how it fell. */
	const json_t *image = json_object_get(json, "image");
	json_t *text = json_object_get(json, "text");
	if (*stage && !request->files.loading && (json_is_array(image) || (image && text)))
		request->result = shown ? json_pack("{s:s}", "image", shown)
		                        : json_pack("{s:O}", "text", text);
	return true;
}

/* Leaves `stage` NULL while the file or its pictures are being read. */
static bool get_stage_file(struct request *request, const char *path, struct stage **stage)
{
	struct stage *built;
	uint64_t first_ask = request->files.asks;
	if (!load_stage_file(request, path, NULL, &built))
		return false;
	if (request->files.loading)
		return true;
	if (!scene_check_references(request->server->scene, &request->error) ||
	    !screen_check_canvas(request_display(request)->screen, built, &request->error))
		return false;
	reload_on_save(request, first_ask, path, built);
	/* The screen takes only stages that are there to stay, and nothing can fail now. */
	server_commit(request->server);
	*stage = object_ref(&built->object);
	request->result = json_pack("{s:s}", "stage", built->object.name);
	return true;
}

static bool get_subject(struct request *request, const struct show_params *params, json_t *json,
                        struct stage **stage)
{
	if (params->file.path)
		return get_stage_file(request, params->file.path, stage);
	if (params->stage ? !(*stage = show_find_stage(request, params->stage))
	                  : !get_picture(request, json, stage))
		return false;
	if (!*stage ||
	    screen_check_canvas(request_display(request)->screen, *stage, &request->error))
		return true;
	object_unref(&(*stage)->object);
	return false;
}

static bool show(struct request *request, const struct show_params *params, json_t *json,
                 struct transition_options *transition)
{
	if (show_came_later(request))
		return true;

	if (!transition_fetch_mask(request, transition))
		return false;
	struct stage *stage = NULL;
	if (!get_subject(request, params, json, &stage))
		return false;
	show_overtake_earlier(request);

	if (!request->files.loading) {
		server_commit(request->server); /* a binding may have made the stage just now */
		if (params->wait)
			request->state = REQUEST_UNANSWERED;
		schedule_show(request_display(request)->schedule, stage,
		              params->transition ? transition : NULL,
		              params->wait ? &request->waiter : NULL);
	}
	object_unref((struct object *)stage);
	return true;
}

static bool run_show(struct request *request, const void *data, json_t *json)
{
	struct transition_options transition;
	properties_init(transition_properties, &transition);
	bool ok = check_show(data, json, &transition, &request->error) &&
	          show(request, data, json, &transition);
	properties_finish(transition_properties, &transition);
	return ok;
}

const struct method show_method = {
	.name = "show",
	.help = "Put a stage or a picture on screen",
	.result = "The `stage` of a file; the `image` or `text` that showed, if there were "
		  "fallbacks; or `superseded` if a later change overtook it",
	.params = { show_params, picture_properties, output_params },
	.params_size = sizeof(struct show_params),
	.positional = { "stage" },
	.run = run_show,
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

static bool run_transition(struct request *request, const void *data, json_t *json)
{
	const struct transition_params *params = data;
	struct transition_options options = params->options;
	if (!transition_check(&options, &request->error) ||
	    !transition_fetch_mask(request, &options))
		return false;
	if (!request->files.loading)
		screen_start_transition(request_display(request)->screen, &options,
		                        params->direction);
	resource_unref(options.mask.content);
	return true;
}

const struct method transition_method = {
	.name = "transition",
	.help = "Cover or reveal what is showing",
	.params = { transition_properties, direction_params, output_params },
	.params_size = sizeof(struct transition_params),
	.positional = { "type", "direction" },
	.run = run_transition,
};
