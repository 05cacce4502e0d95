/* Reads a few properties of many objects, at far less cost than a `get` for each. */
#include <string.h>

#include "base/loop.h"
#include "builder/quota.h"
#include "scene/effects/own_effect.h"
#include "scene/nodes/text.h"
#include "server/method.h"
#include "server/value.h"

#define MAX_VALUES 1000000
#define MAX_PROPERTIES 64
#define SMALL_LIST 4
#define SMALL_TEXT 64

struct get_many_params {
	json_t *paths, *properties;
};

static const struct property get_many_params[] = {
	{ FIELD(struct get_many_params, paths), .type = PROPERTY_LIST, .flags = PROPERTY_REQUIRED,
	  .help = "The objects" },
	{ FIELD(struct get_many_params, properties), .type = PROPERTY_LIST,
	  .flags = PROPERTY_REQUIRED, .help = "The names of up to 64" },
	{ 0 },
};

static bool check_texts(const json_t *list, const char *name, struct error *error)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!json_is_string(json_array_get(list, i)))
			return error_set(error, "%s[%zu] must be a text", name, i);
	return true;
}

/* So that the limit on values bounds the reply's size too. */
static bool is_small(const struct property *property, const union value *value)
{
	switch (property->type) {
	case PROPERTY_BOOLEAN:
	case PROPERTY_INTEGER:
	case PROPERTY_NUMBER:
	case PROPERTY_COLOR:
	case PROPERTY_CHOICE:
		return true;
	case PROPERTY_NUMBERS:
		return property->count <= SMALL_LIST;
	case PROPERTY_NUMBERS_OR_NAME:
		return !value->either.name || strlen(value->either.name) <= SMALL_TEXT;
	case PROPERTY_STRING:
		return value->string && strlen(value->string) <= SMALL_TEXT;
	default:
		return false;
	}
}

static json_t *read_value(const struct object *object, const char *name)
{
	const struct property *property = property_find_in(object->type->tables, name);
	/* Those that are read only are worked out by `get`. */
	if (!property || (property->flags & PROPERTY_READ_ONLY))
		return json_null();
	while (text_pause_for(object, property))
		loop_yield();
	union value value = property_get(property, object);
	return is_small(property, &value) ? value_to_json(property, &value) : json_null();
}

static bool run_get_many(struct call *call, const void *data, json_t *json)
{
	const struct get_many_params *params = data;
	struct error *error = call->error;
	size_t count = json_array_size(params->properties);
	if (count > MAX_PROPERTIES || count * json_array_size(params->paths) > MAX_VALUES)
		return error_set(error, "more than %d properties or %d values; ask in parts",
		                 MAX_PROPERTIES, MAX_VALUES);
	if (!check_texts(params->paths, "paths", error) ||
	    !check_texts(params->properties, "properties", error))
		return false;

	call->result = json_object();
	size_t index;
	json_t *item;
	json_array_foreach(params->properties, index, item)
		json_object_set_new(call->result, json_string_value(item), json_array());
	json_array_foreach(params->paths, index, item) {
		const struct object *object =
			scene_find(call->server->scene, json_string_value(item), NULL);
		if (object && !quota_spend_on(call->transaction, object))
			return false;
		loop_yield();
		const char *name;
		json_t *values;
		json_object_foreach(call->result, name, values)
			json_array_append_new(values, object && !object_is_own_effect(object)
			                                      ? read_value(object, name)
			                                      : json_null());
	}
	return true;
}

const struct method get_many_method = {
	.name = "get_many",
	.help = "Read small values from many objects at once",
	.result = "A list for each property, of numbers, booleans, colours, texts of up to 64 "
		  "bytes or lists of up to 4 numbers. It has null for any other value, and where "
		  "the object is not there",
	.params = { get_many_params },
	.params_size = sizeof(struct get_many_params),
	.run = run_get_many,
};
