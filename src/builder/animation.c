#include "builder/animation.h"

#include <string.h>

#include "base/ease.h"
#include "base/loop.h"
#include "builder/quota.h"
#include "builder/source.h"
#include "scene/animation/autoplay.h"
#include "scene/nodes/text.h"
#include "server/events.h"
#include "server/value.h"

#define PARAM(member) FIELD(struct animate_params, member)

const struct property animation_target_key[] = {
	{ PARAM(path), .type = PROPERTY_STRING,
	  .help = "An object in this one; by default this one" },
	{ 0 },
};

const struct property animation_keys[] = {
	{ PARAM(to), .type = PROPERTY_OBJECT, .flags = PROPERTY_REQUIRED,
	  .help = "Properties that hold numbers or colours, and the values to reach" },
	{ PARAM(ms), DURATION, .flags = PROPERTY_REQUIRED, .help = "How long the way there takes" },
	{ PARAM(ease), CHOICE(ease_names), .help = "How the speed changes on the way" },
	{ PARAM(from), .type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL,
	  .help = "Values to start from; by default those that hold when it begins" },
	{ PARAM(delay), DURATION, .help = "How long to wait before it begins" },
	{ PARAM(repeat), INTEGER(REPEAT_FOR_EVER, 1e9), .flags = PROPERTY_FROM_CONTEXT,
	  .help = "How many more times it plays, or -1 for ever; by default 0, or 1 with yoyo" },
	{ PARAM(yoyo), .type = PROPERTY_BOOLEAN, .help = "Play backwards every second time" },
	{ PARAM(name), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "A name for its animation_done event to carry" },
	{ 0 },
};

static bool read_end(const struct property *property, json_t *json, double *numbers,
                     struct error *error)
{
	union value value;
	if (!value_from_json(property, json, &value, error))
		return false;
	bool ok = value_to_numbers(property, &value, numbers);
	value_finish(property, &value);
	return ok || error_set(error, "\"%s\" can only be animated between numbers; use \"set\"",
	                       property->name);
}

static bool can_start_as_it_is(const struct property *property, const struct object *object,
                               struct error *error)
{
	while (text_pause_for(object, property))
		loop_yield();
	union value value = property_get(property, object);
	double numbers[MAX_TWEEN_NUMBERS];
	return value_to_numbers(property, &value, numbers) ||
	       error_set(error, "\"%s\" holds no numbers to start from; give them in \"from\"",
	                 property->name);
}

static bool read_tween(struct tween *tween, const struct object *object, const char *name,
                       const struct animate_params *params, struct error *error)
{
	const struct property *property = object_type_property(object->type, name, error);
	if (!property)
		return false;
	if (property->flags & PROPERTY_READ_ONLY)
		return error_set(error, "\"%s\" can only be read", name);
	if (!property_can_tween(property))
		return error_set(
			error,
			"\"%s\" cannot be animated, as it is no number or colour; use \"set\"",
			name);

	json_t *from = json_object_get(params->from, name);
	tween->property = property;
	tween->has_from = from;
	if (!read_end(property, json_object_get(params->to, name), tween->to, error))
		return error_prefix(error, "to");
	if (from)
		return read_end(property, from, tween->from, error) || error_prefix(error, "from");
	/* An earlier animation may give it numbers by the end of a delay. */
	return params->delay > 0 || can_start_as_it_is(property, object, error);
}

/* Refuses a wrong name before room is made for what may be very many of them. */
static bool check_names(const struct object *object, const struct animate_params *params,
                        struct error *error)
{
	if (json_object_size(params->to) == 0)
		return error_set(error, "\"to\" names no property");
	const char *key;
	json_t *value;
	json_object_foreach(params->to, key, value)
		if (!object_type_property(object->type, key, error))
			return false;
	json_object_foreach(params->from, key, value)
		if (!json_object_get(params->to, key))
			return error_set(error, "\"%s\" is in \"from\" but not in \"to\"", key);
	return true;
}

static struct animation *read_animation(struct object *object, const struct animate_params *params,
                                        struct error *error)
{
	if (!check_names(object, params, error) ||
	    !animations_have_room(json_object_size(params->to), error))
		return NULL;
	struct animation *animation = animation_create(object, json_object_size(params->to));
	struct channel *channel = animation->channels;
	bool ok = true;
	const char *key;
	json_t *value;
	json_object_foreach(params->to, key, value)
		ok = ok && read_tween(&channel++->tween, object, key, params, error);
	if (ok && animation_check(animation, error))
		return animation;
	animation_destroy(animation);
	return NULL;
}

static bool read_timing(const struct animate_params *params, const json_t *json,
                        struct timing *timing, struct error *error)
{
	*timing = (struct timing){
		.delay = llround(params->delay * NS_PER_MS),
		.lap = llround(params->ms * NS_PER_MS),
		.repeat = json_object_get(json, "repeat") ? params->repeat : params->yoyo,
		.yoyo = params->yoyo,
		.easing = params->ease,
	};
	if (timing->repeat == REPEAT_FOR_EVER && timing->lap == 0)
		return error_set(error, "\"ms\" must be above 0 to repeat for ever");
	if (params->name && strlen(params->name) > MAX_NAME_LENGTH)
		return error_set(error, "\"name\" has at most %d bytes", MAX_NAME_LENGTH);
	return true;
}

void publish_animation_done(const struct animation *animation, void *server)
{
	if (!events_are_wanted(server, EVENT_ANIMATION_DONE))
		return;
	json_t *properties = json_array();
	for (size_t i = 0; i < animation->count; i++) {
		const struct channel *channel = &animation->channels[i];
		if (channel->track)
			json_array_append_new(properties,
			                      json_string(channel->tween.property->name));
	}
	char *path = object_path(animation->object);
	events_publish(server, EVENT_ANIMATION_DONE,
	               json_pack("{so ss? so}", "path", text_to_json(path), "name", animation->name,
	                         "properties", properties));
	free(path);
}

struct animation *make_animation(struct transaction *transaction, struct object *start,
                                 const struct animate_params *params, const json_t *json)
{
	struct error *error = &transaction->error;
	struct timing timing;
	size_t count = json_object_size(params->to);
	if (!read_timing(params, json, &timing, error) || !quota_spend(transaction, count) ||
	    !quota_has_memory(transaction,
	                      sizeof(struct animation) + count * sizeof(struct channel)))
		return NULL;

	const char *path = params->path;
	struct object *object = path ? object_find(start, path, strlen(path), error) : start;
	struct animation *animation = object && quota_spend_on(transaction, object)
	                                      ? read_animation(object, params, error)
	                                      : NULL;
	if (!animation) {
		if (path)
			error_add_context(error, "%s", path);
		return NULL;
	}
	animation->name = params->name ? xstrdup(params->name) : NULL;
	animation->timing = timing;
	animation->done = publish_animation_done;
	animation->data = transaction->server;
	return animation;
}

static bool build_animation(struct transaction *transaction, struct object *object, json_t *json)
{
	static const struct property *const tables[] = { animation_target_key, animation_keys,
		                                         NULL };
	if (!json_is_object(json))
		return error_set(&transaction->error, "must be an object");

	struct animate_params params = { 0 };
	properties_init(animation_keys, &params);
	struct animation *animation = NULL;
	if (check_keys(tables, json, &transaction->error) &&
	    build_read_fields(transaction, animation_target_key, &params, json) &&
	    build_read_fields(transaction, animation_keys, &params, json))
		animation = make_animation(transaction, object, &params, json);
	properties_finish(animation_target_key, &params);
	properties_finish(animation_keys, &params);
	if (!animation)
		return build_fault_at(transaction, json, NULL);
	autoplay_add(animation);
	return true;
}

bool build_animations(struct transaction *transaction, struct object *object, json_t *json)
{
	json_t *list = json_object_get(json, "animations");
	bool ok = !list || json_is_array(list) ||
	          error_set(&transaction->error, "\"animations\" must be a list");
	for (size_t i = 0; ok && i < json_array_size(list); i++)
		ok = build_animation(transaction, object, json_array_get(list, i)) ||
		     error_prefix(&transaction->error, "animations[%zu]", i);
	return ok || build_fault_at(transaction, json, "animations");
}
