/* Reads a few properties of many objects, at far less cost than a `get` for each. */
#include "builder/quota.h"
#include "scene/effects/own_effect.h"
#include "server/method.h"
#include "server/value.h"

#define MAX_VALUES 1000000
#define MAX_PROPERTIES 64

struct get_many_params {
	json_t *paths, *properties;
};

static const struct property get_many_params[] = {
	{ FIELD(struct get_many_params, paths), .type = PROPERTY_LIST, .flags = PROPERTY_REQUIRED,
	  .help = "The objects" },
	{ FIELD(struct get_many_params, properties), .type = PROPERTY_LIST,
	  .flags = PROPERTY_REQUIRED, .help = "The names of up to 64 that hold one number each" },
	{ 0 },
};

static bool check_texts(const json_t *list, const char *name, struct error *error)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!json_is_string(json_array_get(list, i)))
			return error_set(error, "%s[%zu] must be a text", name, i);
	return true;
}

static json_t *read_number(const struct object *object, const char *name)
{
	const struct property *property = property_find_in(object->type->tables, name);
	/* Those that are read only are worked out by `get`. */
	if (!property || (property->flags & PROPERTY_READ_ONLY) ||
	    (property->type != PROPERTY_NUMBER && property->type != PROPERTY_INTEGER))
		return json_null();
	union value value = property_get(property, object);
	return value_to_json(property, &value);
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
		const char *name;
		json_t *values;
		json_object_foreach(call->result, name, values)
			json_array_append_new(values, object && !object_is_own_effect(object)
			                                      ? read_number(object, name)
			                                      : json_null());
	}
	return true;
}

const struct method get_many_method = {
	.name = "get_many",
	.help = "Read numbers from many objects at once",
	.result = "A list for each property, with null where the object or the number is not there",
	.params = { get_many_params },
	.params_size = sizeof(struct get_many_params),
	.run = run_get_many,
};
