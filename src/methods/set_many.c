/* Changes many children of one object, from a list of values for each property. */
#include <string.h>

#include "builder/builder.h"
#include "server/method.h"

struct set_many_params {
	char *parent;
	json_t *names;
};

static const struct property set_many_params[] = {
	{ FIELD(struct set_many_params, parent), .type = PROPERTY_STRING,
	  .flags = PROPERTY_REQUIRED, .help = "The stage or group that holds the nodes" },
	{ FIELD(struct set_many_params, names), .type = PROPERTY_LIST,
	  .help = "Their paths from there. Default: all its child nodes, in order" },
	{ 0 },
};

struct targets {
	ARRAY(struct object *) objects;
};

static bool find_targets(struct targets *targets, const struct object *parent, json_t *names,
                         struct error *error)
{
	if (!names)
		list_for_each(struct object, child, &parent->children, link)
			if (child->type->kind == OBJECT_NODE)
				*array_push(&targets->objects) = child;

	size_t index;
	json_t *name;
	json_array_foreach(names, index, name) {
		if (!json_is_string(name))
			return error_set(error, "names[%zu] must be a text", index);
		struct object *object = object_find(parent, json_string_value(name),
		                                    json_string_length(name), error);
		if (!object)
			return error_prefix(error, "names[%zu]", index);
		if (object->type->kind != OBJECT_NODE)
			return error_set(error, "names[%zu]: a %s is not a node", index,
			                 object->type->name);
		*array_push(&targets->objects) = object;
	}
	return true;
}

static bool check_lists(json_t *json, size_t count, struct error *error)
{
	const char *key;
	json_t *list;
	json_object_foreach(json, key, list) {
		if (property_find(set_many_params, key))
			continue;
		if (!json_is_array(list))
			return error_set(error, "\"%s\" must be a list, with a value for each node",
			                 key);
		if (json_array_size(list) != count)
			return error_set(error,
			                 "\"%s\" must have a value for each node: %zu, not %zu",
			                 key, count, json_array_size(list));
	}
	return true;
}

/* Each node gets the `set` that has its place in every list. */
static bool set_each(struct call *call, const struct targets *targets, json_t *json)
{
	static const struct property no_keys[] = { { 0 } };
	json_t *settings = json_copy(json);
	property_for_each(param, set_many_params)
		json_object_del(settings, param->name);

	bool ok = true;
	for (size_t i = 0; ok && i < targets->objects.count; i++) {
		for (void *at = json_object_iter(settings); at;
		     at = json_object_iter_next(settings, at)) {
			json_t *list = json_object_get(json, json_object_iter_key(at));
			json_object_iter_set(settings, at, json_array_get(list, i));
		}
		ok = build_set(call->transaction, targets->objects.items[i], settings, no_keys);
	}
	json_decref(settings);
	return ok;
}

static bool run_set_many(struct call *call, const void *data, json_t *json)
{
	const struct set_many_params *params = data;
	struct error *error = call->error;
	const struct object *parent =
		transaction_find(call->transaction, params->parent, strlen(params->parent));
	struct targets targets = { 0 };
	bool ok = parent && find_targets(&targets, parent, params->names, error) &&
	          check_lists(json, targets.objects.count, error);
	ok = ok ? set_each(call, &targets, json) : error_prefix(error, "%s", params->parent);
	array_finish(&targets.objects);
	return ok;
}

const struct method set_many_method = {
	.name = "set_many",
	.help = "Change many nodes, with a list of values for each property",
	.params = { set_many_params },
	.params_size = sizeof(struct set_many_params),
	.positional = { "parent" },
	.takes_properties = true,
	.batchable = true,
	.run = run_set_many,
};
