#include <stdio.h>
#include <string.h>

#include "server/method.h"
#include "server/value.h"

static bool read_variable(const char *name, const json_t *json, struct variable **variable,
                          struct error *error)
{
	if (json_is_string(json)) {
		if (json_string_length(json) > MAX_TEXT_LENGTH)
			return error_set(error, "\"%s\" has %zu bytes, and may have at most %d",
			                 name, json_string_length(json), MAX_TEXT_LENGTH);
		*variable = variable_create(name, json_string_value(json), false);
	} else if (json_is_number(json)) {
		char text[32];
		if (json_is_integer(json))
			snprintf(text, sizeof(text), "%lld", (long long)json_integer_value(json));
		else
			snprintf(text, sizeof(text), "%.15g", json_real_value(json));
		*variable = variable_create(name, text, true);
	} else if (!json_is_null(json)) {
		return error_set(error, "\"%s\" must be a text, a number, or null to remove it",
		                 name);
	}
	return true;
}

static json_t *list_variables(const struct variables *variables)
{
	json_t *all = json_object();
	list_for_each(struct variable, variable, &variables->all, link)
		json_object_set_new(all, variable->name,
		                    variable->is_number
		                            ? json_loads(variable->value, JSON_DECODE_ANY, NULL)
		                            : text_to_json(variable->value));
	return all;
}

static bool run_vars(struct call *call, const void *params, json_t *json)
{
	struct scene *scene = call->server->scene;
	struct error *error = call->error;
	const struct variables *variables = variables_of(scene->root);
	const char *name;
	json_t *value;
	json_object_foreach(json, name, value) {
		if (!template_is_name(name))
			return error_set(
				error,
				"\"%s\" cannot name a variable: use up to %d letters, digits "
				"and \"_\", with no digit first",
				name, MAX_VARIABLE_NAME);
		struct variable *variable = NULL;
		if (!read_variable(name, value, &variable, error))
			return false;
		scene_set_variable(scene, name, variable);
		if (variables->by_name.count > MAX_VARIABLES)
			return error_set(error,
			                 "there may be at most %d variables; null removes one",
			                 MAX_VARIABLES);
	}
	if (variables->bytes > MAX_VARIABLE_BYTES)
		return error_set(error, "all variables may hold at most %d MiB; null removes one",
		                 MAX_VARIABLE_BYTES >> 20);
	if (call->wants_result)
		call->result = list_variables(variables);
	return true;
}

static const struct property any_variable = {
	.name = "NAME",
	.type = PROPERTY_STRING,
	.flags = PROPERTY_OPTIONAL,
	.help = "A variable's value: a text, a number, or null (KEY:=null) to remove it",
};

const struct method vars_method = {
	.name = "vars",
	.help = "Set the variables that texts show, and list them all",
	.result = "Every variable, by name",
	.other_keys = &any_variable,
	.batchable = true,
	.run = run_vars,
};
