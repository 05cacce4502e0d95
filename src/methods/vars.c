/* The methods that set variables, and count with them. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/ease.h"
#include "server/method.h"
#include "server/value.h"

#define NUMBER_TEXT_SIZE 32

static void spell_number(const json_t *json, char text[static NUMBER_TEXT_SIZE])
{
	double real = json_real_value(json);
	if (json_is_integer(json))
		snprintf(text, NUMBER_TEXT_SIZE, "%lld", (long long)json_integer_value(json));
	else if (real == floor(real) && fabs(real) < (double)MAX_DECIMAL_UNITS)
		snprintf(text, NUMBER_TEXT_SIZE, "%.0f", real);
	else
		snprintf(text, NUMBER_TEXT_SIZE, "%.15g", real);
}

static json_t *decimal_to_json(struct decimal number)
{
	char text[DECIMAL_TEXT_SIZE];
	decimal_spell(number, text);
	return json_loads(text, JSON_DECODE_ANY, NULL);
}

static bool check_name(const char *name, struct error *error)
{
	return template_is_name(name) ||
	       error_set(error,
	                 "\"%s\" cannot name a variable: use up to %d letters, digits "
	                 "and \"_\", with no digit first",
	                 name, MAX_VARIABLE_NAME);
}

static bool check_count(const struct variables *variables, struct error *error)
{
	return variables->by_name.count <= MAX_VARIABLES ||
	       error_set(error, "there may be at most %d variables; null removes one",
	                 MAX_VARIABLES);
}

static bool check_bytes(const struct variables *variables, struct error *error)
{
	return variables->bytes <= MAX_VARIABLE_BYTES ||
	       error_set(error, "all variables may hold at most %d MiB; null removes one",
	                 MAX_VARIABLE_BYTES >> 20);
}

static bool read_variable(const char *name, const json_t *json, struct variable **variable,
                          struct error *error)
{
	if (json_is_string(json)) {
		if (json_string_length(json) > MAX_TEXT_LENGTH)
			return error_set(error, "\"%s\" has %zu bytes, and may have at most %d",
			                 name, json_string_length(json), MAX_TEXT_LENGTH);
		*variable = variable_create(name, json_string_value(json), false);
	} else if (json_is_number(json)) {
		char text[NUMBER_TEXT_SIZE];
		spell_number(json, text);
		*variable = variable_create(name, text, true);
	} else if (!json_is_null(json)) {
		return error_set(error, "\"%s\" must be a text, a number, or null to remove it",
		                 name);
	}
	return true;
}

static json_t *variable_to_json(const struct variable *variable, bool skips_count)
{
	if (skips_count && variable->count.duration)
		return decimal_to_json(variable->count.to);
	return variable->is_number ? json_loads(variable->value, JSON_DECODE_ANY, NULL)
	                           : text_to_json(variable->value);
}

static bool run_vars(struct call *call, const void *params, json_t *json)
{
	struct scene *scene = call->server->scene;
	struct error *error = call->error;
	const struct variables *variables = variables_of(scene->root);
	const char *name;
	json_t *value;
	json_object_foreach(json, name, value) {
		struct variable *variable = NULL;
		if (!check_name(name, error) || !read_variable(name, value, &variable, error))
			return false;
		scene_set_variable(scene, name, variable);
		if (!check_count(variables, error))
			return false;
	}
	if (!check_bytes(variables, error))
		return false;
	if (!call->wants_result)
		return true;
	/* Only the saved state asks with no request, and it keeps where each count will end. */
	call->result = json_object();
	list_for_each(struct variable, variable, &variables->all, link)
		json_object_set_new(call->result, variable->name,
		                    variable_to_json(variable, !call->request));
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

struct count_params {
	char *name;
	double to, by; /* which are read again, since a double cannot hold every score */
	double ms;
	int ease;
};

#define COUNTED NUMBER(-1e18, 1e18), .flags = PROPERTY_OPTIONAL

static const struct property count_params[] = {
	{ FIELD(struct count_params, name), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "The variable; one that is unset counts as 0" },
	{ FIELD(struct count_params, to), COUNTED, .help = "The number to reach" },
	{ FIELD(struct count_params, by), COUNTED,
	  .help = "How much to add to it, or to the target of a count in progress" },
	{ FIELD(struct count_params, ms), DURATION, .help = "How long the way there takes" },
	{ FIELD(struct count_params, ease), CHOICE(ease_names),
	  .help = "How the speed changes on the way" },
	{ 0 },
};

static bool run_count(struct call *call, const void *data, json_t *json)
{
	const struct count_params *params = data;
	struct scene *scene = call->server->scene;
	struct error *error = call->error;
	bool adds = !isnan(params->by);
	if (!check_name(params->name, error))
		return false;
	if (adds == !isnan(params->to))
		return error_set(error, "give one of \"to\" and \"by\"");

	struct counting count = { .start = scene_clock_now(call->server->clock),
		                  .duration = llround(params->ms * NS_PER_MS),
		                  .easing = params->ease };
	const struct variables *variables = variables_of(scene->root);
	const struct variable *old = table_get(&variables->by_name, params->name);
	if (old && *old->value && !decimal_parse(&count.from, old->value))
		return error_set(error,
		                 "\"%s\" is \"%.60s\", which is not a number of up to %d digits; "
		                 "set it with \"vars\" first",
		                 params->name, old->value, MAX_DECIMAL_DIGITS);
	if (adds)
		count.to = old && old->count.duration ? old->count.to : count.from;

	char text[NUMBER_TEXT_SIZE];
	struct decimal given;
	spell_number(json_object_get(json, adds ? "by" : "to"), text);
	if (!decimal_parse(&given, text) || !decimal_add(&count.to, given))
		return error_set(error, "\"%s\" would have more than %d digits", params->name,
		                 MAX_DECIMAL_DIGITS);
	scene_set_variable(scene, params->name, variable_create_counting(params->name, count));
	if (count.duration)
		scene_clock_reschedule(call->server->clock);
	call->result = json_pack("{so}", "to", decimal_to_json(count.to));
	return check_count(variables, error) && check_bytes(variables, error);
}

const struct method count_method = {
	.name = "count",
	.help = "Add to a variable or take it to a number, at once or over time",
	.result = "The number that it is counting `to`",
	.params = { count_params },
	.params_size = sizeof(struct count_params),
	.positional = { "name" },
	.batchable = true,
	.run = run_count,
};
