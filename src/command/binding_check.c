/* What can be said of a bound request before it runs, when its objects need not be there yet. */
#include <string.h>

#include "command/binding.h"
#include "command/builder.h"
#include "command/show.h"
#include "command/value.h"

/*
 * Beside those that only change objects. The rest would answer nobody, need a connection, or make
 * input or time, with which a binding could set itself off.
 */
static const char *const bindable[] = {
	"batch", "show", "push",    "pop",   "playlist", "transition",
	"shake", "fade", "preload", "power", "debug",
};

bool method_is_bindable(const struct method *method)
{
	for (size_t i = 0; i < LENGTH(bindable); i++)
		if (strcmp(bindable[i], method->name) == 0)
			return true;
	return method->batchable;
}

static bool check_value(const struct property *property, json_t *json, struct error *error)
{
	union value value;
	if (!value_from_json(property, json, &value, error))
		return false;
	value_finish(property, &value);
	if (property->fields != transition_properties || json_is_null(json))
		return true;
	struct transition_options options;
	properties_init(transition_properties, &options);
	bool ok = transition_from_json(json, &options, error);
	properties_finish(transition_properties, &options);
	return ok;
}

static bool check_table(const struct property *table, json_t *params, struct error *error)
{
	property_for_each(property, table) {
		json_t *json = json_object_get(params, property->name);
		if (!json && (property->flags & PROPERTY_REQUIRED))
			return error_set(error, "\"%s\" is missing", property->name);
		if (json && !check_value(property, json, error))
			return false;
	}
	return true;
}

/* For an object whose type is not known yet: some type must take it. `json` may be NULL. */
static bool check_any_property(const char *name, json_t *json, struct error *error)
{
	bool is_known = false;
	const struct object_type *type;
	for (size_t i = 0; (type = object_type_at(i)); i++) {
		const struct property *property = property_find_in(type->tables, name);
		if (property && (!json || check_value(property, json, error)))
			return true;
		is_known |= property != NULL;
		/* One type's bindings are another's, and they may nest deep. */
		if (property && property->type == PROPERTY_BINDING)
			break;
	}
	return !is_known && error_set(error, "no object has a property \"%s\"", name);
}

static bool check_new_object(json_t *json, const struct property *keys, struct error *error)
{
	const struct object_type *type =
		object_type_find(json_string_value(json_object_get(json, "type")), error);
	if (!type || type->kind == OBJECT_EFFECT)
		return type;
	const char *name;
	json_t *value;
	json_object_foreach(json, name, value) {
		if (property_find(keys, name))
			continue;
		const struct property *property = object_type_property(type, name, error);
		if (!property || !check_value(property, value, error))
			return false;
	}
	size_t index;
	json_array_foreach(json_object_get(json, "children"), index, value)
		if (!check_table(build_child_keys, value, error) ||
		    !check_new_object(value, build_child_keys, error))
			return error_prefix(error, "children[%zu]", index);
	return true;
}

static bool check_properties(const struct method *method, json_t *params, struct error *error)
{
	if (method == &add_method)
		return check_new_object(params, method->params[0], error);
	json_t *named = method == &animate_method ? json_object_get(params, "to") : params;
	/* A shader's uniforms may be called anything. */
	const char *path = json_string_value(json_object_get(params, "path"));
	if (path && strchr(object_path_last(path), '/'))
		return true;
	const char *name;
	json_t *value;
	json_object_foreach(named, name, value)
		if ((named != params || !property_find_in(method->params, name)) &&
		    !check_any_property(name, method == &set_method ? value : NULL, error))
			return false;
	return true;
}

static bool check_list(json_t *list, bool is_batch, struct error *error);

static bool check_params(const struct method *method, json_t *params, struct error *error)
{
	if (!method->takes_properties && !method->other_keys &&
	    !check_keys(method->params, params, error))
		return false;
	for (const struct property *const *table = method->params; *table; table++)
		if (!check_table(*table, params, error))
			return false;
	static const char *const of_a_connection[] = { "owned", "wait" };
	for (size_t i = 0; i < LENGTH(of_a_connection); i++)
		if (json_is_true(json_object_get(params, of_a_connection[i])))
			return error_set(error, "\"%s\" needs a connection, and a binding has none",
			                 of_a_connection[i]);
	if (method == &batch_method)
		return check_list(json_object_get(params, "requests"), true, error);
	return (!method->takes_properties && method != &animate_method) ||
	       check_properties(method, params, error);
}

/* Gives its method, or NULL. */
static const struct method *check_call(json_t *call, struct error *error)
{
	if (!json_is_object(call)) {
		error_format(error, "a request is an object with a \"method\" and its \"params\"");
		return NULL;
	}
	if (!call_check_envelope(call, false, error))
		return NULL;
	const char *name = json_string_value(json_object_get(call, "method"));
	const struct method *method = method_find(name, error);
	if (method && !method_is_bindable(method))
		error_format(error, "\"%s\" is for programs, and cannot be bound", name);
	else if (method && check_params(method, json_object_get(call, "params"), error))
		return method;
	else if (method)
		error_add_context(error, "%s", name);
	return NULL;
}

static bool check_list(json_t *list, bool is_batch, struct error *error)
{
	size_t index;
	json_t *call;
	json_array_foreach(list, index, call) {
		const struct method *method = check_call(call, error);
		if (!method)
			return error_prefix(error, "[%zu]", index);
		if (!method->batchable && is_batch)
			return error_set(error,
			                 "\"%s\" cannot be in a batch, which only changes objects",
			                 method->name);
		if (!method->batchable && index + 1 < json_array_size(list))
			return error_set(error,
			                 "\"%s\" cannot be undone, so it must be last in the list",
			                 method->name);
	}
	return true;
}

bool binding_check_requests(json_t *json, struct error *error)
{
	if (json_array_size(json) > MAX_BOUND_REQUESTS)
		return error_set(error, "the list has %zu requests, and may have at most %d",
		                 json_array_size(json), MAX_BOUND_REQUESTS);
	return json_is_array(json) ? check_list(json, false, error)
	                           : check_call(json, error) != NULL;
}
