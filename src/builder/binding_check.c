/* What can be said of a bound request before it runs, when its objects need not be there yet. */
#include <string.h>

#include "base/suggest.h"
#include "builder/binding.h"
#include "builder/builder.h"
#include "builder/transition.h"
#include "server/method.h"
#include "server/value.h"

struct checker {
	const struct server *server;
	struct error *error;
};

static bool check_value(const struct checker *checker, const struct property *property,
                        json_t *json)
{
	union value value;
	if (!value_from_json(property, json, &value, checker->error))
		return false;
	bool ok = property->type != PROPERTY_BINDING ||
	          binding_check(checker->server, property, value.pointer, checker->error);
	value_finish(property, &value);
	return ok && (property->fields != transition_properties || json_is_null(json) ||
	              transition_check_json(json, checker->error));
}

static bool check_table(const struct checker *checker, const struct property *table, json_t *params)
{
	property_for_each(property, table) {
		json_t *json = json_object_get(params, property->name);
		if (!json && (property->flags & PROPERTY_REQUIRED))
			return error_set(checker->error, "\"%s\" is missing", property->name);
		if (json && !check_value(checker, property, json))
			return false;
	}
	return true;
}

static bool refuse_property(const char *name, struct error *error)
{
	struct suggestion suggestion = { .typed = name };
	const struct object_type *type;
	for (size_t i = 0; (type = object_type_at(i)); i++)
		for (const struct property *const *table = type->tables; *table; table++)
			property_for_each(property, *table)
				suggestion_offer(&suggestion, property->name);
	error_format(error, "no object has a property \"%s\"", name);
	suggestion_append(&suggestion, error);
	return false;
}

/* For an object whose type is not known yet: some type must take it. `json` may be NULL. */
static bool check_any_property(const struct checker *checker, const char *name, json_t *json)
{
	bool is_known = false;
	const struct object_type *type;
	for (size_t i = 0; (type = object_type_at(i)); i++) {
		const struct property *property = property_find_in(type->tables, name);
		if (property && (!json || check_value(checker, property, json)))
			return true;
		is_known |= property != NULL;
		/* One type's bindings are another's, and they may nest deep. */
		if (property && property->type == PROPERTY_BINDING)
			break;
	}
	return !is_known && refuse_property(name, checker->error);
}

static bool check_new_object(const struct checker *checker, json_t *json,
                             const struct property *keys)
{
	const struct object_type *type =
		object_type_find(json_string_value(json_object_get(json, "type")), checker->error);
	if (!type || type->kind == OBJECT_EFFECT)
		return type;
	const char *name;
	json_t *value;
	json_object_foreach(json, name, value) {
		if (property_find(keys, name))
			continue;
		const struct property *property = object_type_property(type, name, checker->error);
		if (!property || !check_value(checker, property, value))
			return false;
	}
	size_t index;
	json_array_foreach(json_object_get(json, "children"), index, value)
		if (!check_table(checker, build_child_keys, value) ||
		    !check_new_object(checker, value, build_child_keys))
			return error_prefix(checker->error, "children[%zu]", index);
	return true;
}

static bool is_method(const struct method *method, const char *name)
{
	return strcmp(method->name, name) == 0;
}

static bool check_properties(const struct checker *checker, const struct method *method,
                             json_t *params)
{
	if (is_method(method, "add"))
		return check_new_object(checker, params, method->params[0]);
	json_t *named = is_method(method, "animate") ? json_object_get(params, "to") : params;
	/* A shader's uniforms may be called anything. */
	const char *path = json_string_value(json_object_get(params, "path"));
	if (path && strchr(object_path_last(path), '/'))
		return true;
	const char *name;
	json_t *value;
	json_object_foreach(named, name, value)
		if ((named != params || !property_find_in(method->params, name)) &&
		    !check_any_property(checker, name, is_method(method, "set") ? value : NULL))
			return false;
	return true;
}

static bool check_list(const struct checker *checker, json_t *list, bool is_batch);

static bool check_params(const struct checker *checker, const struct method *method, json_t *params)
{
	if (!method->takes_properties && !method->other_keys &&
	    !check_keys(method->params, params, checker->error))
		return false;
	for (const struct property *const *table = method->params; *table; table++)
		if (!check_table(checker, *table, params))
			return false;
	static const char *const of_a_connection[] = { "owned", "wait" };
	for (size_t i = 0; i < LENGTH(of_a_connection); i++)
		if (json_is_true(json_object_get(params, of_a_connection[i])))
			return error_set(checker->error,
			                 "\"%s\" needs a connection, and a binding has none",
			                 of_a_connection[i]);
	if (is_method(method, "batch"))
		return check_list(checker, json_object_get(params, "requests"), true);
	return (!method->takes_properties && !is_method(method, "animate")) ||
	       check_properties(checker, method, params);
}

/* These cannot be undone either, but a coin must be able to ring and also start the game. */
static bool is_for_sound(const struct method *method)
{
	return is_method(method, "play") || is_method(method, "stop") ||
	       is_method(method, "volume");
}

/* `is_last`: no other comes after it in its list. */
static bool check_call(const struct checker *checker, json_t *call, bool is_in_batch, bool is_last)
{
	struct error *error = checker->error;
	if (!json_is_object(call))
		return error_set(error,
		                 "a request is an object with a \"method\" and its \"params\"");
	const struct method *method = method_of_call(checker->server, call, error);
	if (!method)
		return false;
	if (!method_is_bindable(method))
		return error_set(error, "\"%s\" is for programs, and cannot be bound",
		                 method->name);
	if (!check_params(checker, method, json_object_get(call, "params")))
		return error_prefix(error, "%s", method->name);
	if (is_in_batch)
		return method_check_batchable(method, error);
	return method->batchable || is_last || is_for_sound(method) ||
	       error_set(error, "\"%s\" cannot be undone, so it must be last in the list",
	                 method->name);
}

static bool check_list(const struct checker *checker, json_t *list, bool is_batch)
{
	size_t index;
	json_t *call;
	json_array_foreach(list, index, call)
		if (!check_call(checker, call, is_batch, index + 1 == json_array_size(list)))
			return error_prefix(checker->error, "[%zu]", index);
	return true;
}

static bool check_requests(const struct checker *checker, json_t *json)
{
	if (json_array_size(json) > MAX_BOUND_REQUESTS)
		return error_set(checker->error,
		                 "the list has %zu requests, and may have at most %d",
		                 json_array_size(json), MAX_BOUND_REQUESTS);
	return json_is_array(json) ? check_list(checker, json, false)
	                           : check_call(checker, json, false, true);
}

static bool read_trigger(const struct checker *checker, json_t *by_trigger, const char *name,
                         json_t *requests)
{
	struct error *error = checker->error;
	char *trigger = trigger_spell(name, error);
	bool ok = trigger &&
	          (!json_object_get(by_trigger, trigger) ||
	           error_set(error, "\"%s\" is bound twice", trigger)) &&
	          (check_requests(checker, requests) || error_prefix(error, "%s", name));
	if (ok)
		json_object_set(by_trigger, trigger, requests);
	free(trigger);
	return ok;
}

static bool read_triggers(const struct checker *checker, struct binding *binding)
{
	if (!json_is_object(binding->json))
		return error_set(checker->error,
		                 "must be an object, as {\"start\": {\"method\": \"pop\"}} is");
	binding->by_trigger = json_object();
	const char *name;
	json_t *requests;
	json_object_foreach(binding->json, name, requests)
		if (!read_trigger(checker, binding->by_trigger, name, requests))
			return false;
	return true;
}

bool binding_check(const struct server *server, const struct property *property,
                   struct binding *binding, struct error *error)
{
	const struct checker checker = { server, error };
	return !binding ||
	       (property->flags & PROPERTY_BY_TRIGGER ? read_triggers(&checker, binding)
	                                              : check_requests(&checker, binding->json)) ||
	       error_prefix(error, "%s", property->name);
}
