#include "shell/slide.h"

#include <string.h>

#include "builder/gpu.h"
#include "builder/reload.h"
#include "builder/transition.h"
#include "server/method.h"
#include "server/value.h"

const struct property slide_properties[] = {
	{ FIELD(struct slide, stage), .type = PROPERTY_STRING, .help = "The stage to show" },
	{ FIELD(struct slide, file), FILE_OF(ASSET_DOCUMENT),
	  .help = "A stage file to load and show" },
	{ FIELD(struct slide, name), .type = PROPERTY_STRING, .flags = PROPERTY_FROM_CONTEXT,
	  .help = "What to call the file's stage; by default what load would" },
	{ FIELD(struct slide, ms), SLIDE_DURATION, .flags = PROPERTY_OPTIONAL,
	  .help = "How long it stays, with its way in; by default until pop" },
	{ FIELD_NAMED("transition", struct slide, transition_json), TRANSITION,
	  .help = "How it comes and goes; a cut by default" },
	{ 0 },
};

static bool check_subject(const struct slide *slide, struct error *error)
{
	bool is_picture = slide->picture.image.path || slide->picture.text;
	if (!!slide->stage + !!slide->file.path + is_picture != 1)
		return error_set(error,
		                 "give one of \"stage\", \"file\", or \"image\" and \"text\"");
	property_for_each(property, picture_properties)
		if (!is_picture && json_object_get(slide->json, property->name))
			return error_set(error, "\"%s\" goes with a picture, not with a stage",
			                 property->name);
	if (slide->name && !slide->file.path)
		return error_set(error, "\"name\" goes with \"file\"");
	if (slide->name && !object_check_name(slide->name, error))
		return error_prefix(error, "name");
	return true;
}

struct slide *slide_create(json_t *json, struct error *error)
{
	struct slide *slide = xcalloc(1, sizeof(*slide));
	slide->json = json_incref(json);
	properties_init(slide_properties, slide);
	properties_init(transition_properties, &slide->transition);
	properties_init(picture_properties, slide);
	if (fields_from_json(slide_properties, slide, json, error) &&
	    fields_from_json(picture_properties, slide, json, error) &&
	    check_subject(slide, error) && picture_check_options(&slide->picture, error) &&
	    (!slide->transition_json ||
	     transition_from_json(slide->transition_json, &slide->transition, error))) {
		slide->lasts_its_video = isnan(slide->ms) && !slide->picture.look.loop;
		return slide;
	}
	slide_destroy(slide);
	return NULL;
}

void slide_destroy(struct slide *slide)
{
	if (!slide)
		return;
	properties_finish(transition_properties, &slide->transition);
	properties_finish(slide_properties, slide);
	properties_finish(picture_properties, slide);
	json_decref(slide->ticket);
	json_decref(slide->json);
	free(slide);
}

bool slide_build(struct slide *slide, struct transaction *transaction)
{
	if (!transition_fetch_mask(transaction, &slide->transition))
		return false;
	if (!slide->file.path)
		return true;
	struct stage *stage;
	if (!load_and_watch(transaction, slide->file.path, slide->name, &stage))
		return false;
	slide->stage = stage ? xstrdup(stage->object.name) : NULL;
	return true;
}

bool slide_set_variables(const struct slide *slide, struct transaction *transaction)
{
	json_t *values = json_object_get(slide->json, "vars");
	return !json_is_object(values) ||
	       method_call(method_find(transaction->server, "vars", NULL), transaction, NULL,
	                   values, NULL) ||
	       error_prefix(&transaction->error, "vars");
}

bool check_unshared(struct transaction *transaction, const struct stage *stage)
{
	screen_for_each(other, transaction->server->screens)
		if (other != transaction->screen && stack_has(screen_stack(other), stage))
			return error_set(&transaction->error,
			                 "%s is on the output \"%s\", and a see-through push can "
			                 "be on only one; load a copy under another \"name\"",
			                 stage->object.name, screen_name(other));
	return true;
}

static bool is_see_through_push(const struct server *server, const struct stage *stage)
{
	screen_for_each(screen, server->screens) {
		const struct stack *stack = screen_stack(screen);
		for (size_t i = 1; i <= stack->top; i++)
			if (stack->stages[i] == stage && stack_is_see_through(stack, i))
				return true;
	}
	return false;
}

/* Gives a borrowed stage, or NULL. */
static struct stage *find_stage(struct transaction *transaction, const char *name)
{
	struct object *object = transaction_find(transaction, name, strlen(name));
	struct stage *stage = (struct stage *)object;
	if (!object)
		return NULL;
	if (object->type != &stage_type)
		error_format(&transaction->error, "%s is a %s, not a stage", name,
		             object->type->name);
	else if (!is_see_through_push(transaction->server, stage) ||
	         check_unshared(transaction, stage))
		return stage;
	return NULL;
}

bool slide_check(const struct slide *slide, struct transaction *transaction)
{
	if (slide->stage)
		return find_stage(transaction, slide->stage);
	if (slide->picture.text)
		return true;
	struct resource *content;
	for (const struct file_value *file = &slide->picture.image; file; file = file->fallback)
		if (transaction_load(
			    transaction,
			    &(struct asset_query){ .kind = ASSET_PRESENCE, .path = file->path },
			    &content))
			return true;
	return false;
}

bool slide_fetch(struct slide *slide, struct transaction *transaction, struct stage **stage)
{
	*stage = NULL;
	slide->picture.look.ms = slide->ms;
	if (!slide->stage)
		return slide->file.path ||
		       picture_get_stage(transaction, &slide->picture, slide->json, stage);
	struct stage *found = find_stage(transaction, slide->stage);
	/* One that can be seen through is drawn on the canvas of the stage beneath. */
	bool fits = found && (found->background.a < 255 ||
	                      check_canvas(transaction, transaction->screen, found));
	*stage = fits ? object_ref(&found->object) : NULL;
	return *stage;
}

static bool agree_on(const struct slide *a, const struct slide *b, const char *key)
{
	const json_t *first = json_object_get(a->json, key),
		     *second = json_object_get(b->json, key);
	return first == second || json_equal(first, second);
}

bool slide_is_same(const struct slide *a, const struct slide *b)
{
	if (a->stage && b->stage)
		return strcmp(a->stage, b->stage) == 0;
	if (a->stage || b->stage || a->file.path)
		return a->file.path && agree_on(a, b, "file") && agree_on(a, b, "name");
	property_for_each(property, picture_properties)
		if (!agree_on(a, b, property->name))
			return false;
	return true;
}
