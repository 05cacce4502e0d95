#include "command/method.h"

#include <string.h>

#include "base/suggest.h"
#include "command/request.h"
#include "command/value.h"

const struct method *const methods[] = {
	&add_method,        &set_method,
	&set_many_method,   &get_method,
	&remove_method,     &batch_method,
	&load_method,       &animate_method,
	&show_method,       &preload_method,
	&transition_method, &playlist_method,
	&push_method,       &pop_method,
	&step_method,       &screenshot_method,
	&stats_method,      &subscribe_method,
	&describe_method,   &debug_method,
	&tree_method,       &vars_method,
	&shake_method,      &fade_method,
	&project_method,    &unproject_method,
	&objects_method,    &tile_method,
	&set_tile_method,   &outputs_method,
	&power_method,      &release_method,
	&acquire_method,    &inject_method,
	&devices_method,    &get_many_method,
	&identify_method,   NULL,
};

const struct property output_params[] = {
	{ .name = "output",
	  .type = PROPERTY_STRING,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "The name of an output, or of its connector; by default the main one" },
	{ 0 },
};

struct display *method_find_display(const struct server *server, json_t *json, struct error *error)
{
	char *name = NULL;
	struct display *display = fields_from_json(output_params, (void *)&name, json, error)
	                                  ? display_find(server, name, error)
	                                  : NULL;
	free(name);
	return display;
}

const struct method *method_find(const char *name, struct error *error)
{
	for (const struct method *const *method = methods; *method; method++)
		if (strcmp((*method)->name, name) == 0)
			return *method;

	struct suggestion suggestion = { .typed = name };
	for (const struct method *const *method = methods; *method; method++)
		suggestion_offer(&suggestion, (*method)->name);
	error_format(error, "no method \"%s\"", name);
	if (!suggestion_append(&suggestion, error))
		error_format(error, "%s; \"describe\" lists them", error->message);
	return NULL;
}

bool method_call(const struct method *method, struct request *request, json_t *json)
{
	if (!method->takes_properties && !method->other_keys &&
	    !check_keys(method->params, json, &request->error))
		return false;

	void *params = xcalloc(1, MAX(method->params_size, 1));
	bool ok = true;
	request->display = NULL;
	for (const struct property *const *table = method->params; *table; table++) {
		if (*table == output_params) {
			ok = ok && (request->display = method_find_display(request->server, json,
			                                                   &request->error));
			continue;
		}
		properties_init(*table, params);
		ok = ok && fields_from_json(*table, params, json, &request->error);
	}
	ok = ok && method->run(request, params, json);
	for (const struct property *const *table = method->params; *table; table++)
		if (*table != output_params)
			properties_finish(*table, params);
	free(params);
	return ok;
}

bool call_check_envelope(json_t *call, bool is_line, struct error *error)
{
	const char *key;
	json_t *value;
	json_object_foreach(call, key, value) {
		if (strcmp(key, "params") == 0) {
			if (!json_is_object(value))
				return error_set(error, "\"params\" must be an object");
		} else if (strcmp(key, "jsonrpc") == 0) {
			if (!json_is_string(value) || strcmp(json_string_value(value), "2.0") != 0)
				return error_set(error, "\"jsonrpc\" must be \"2.0\"");
		} else if (strcmp(key, "method") != 0 && !(is_line && strcmp(key, "id") == 0)) {
			return error_set(
				error,
				"no key \"%s\" in a request, which has %s\"method\" and \"params\"",
				key, is_line ? "\"id\", " : "");
		}
	}
	return json_is_string(json_object_get(call, "method")) ||
	       error_set(error, "a request needs a \"method\", as a text");
}
