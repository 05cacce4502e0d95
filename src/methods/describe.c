/* The methods by which a client learns about the daemon. */
#include <string.h>
#include <systemd/sd-id128.h>

#include "methods/table.h"
#include "server/events.h"
#include "server/value.h"

struct describe_params {
	char *method;
	char **properties;
};

static const struct property describe_params[] = {
	{ FIELD(struct describe_params, method), .type = PROPERTY_STRING,
	  .help = "List no method but this, and no types or events" },
	{ FIELD(struct describe_params, properties), .type = PROPERTY_LIST, .flags = PROPERTY_NAMES,
	  .help = "List only these of the types' properties, with no help, defaults or ranges" },
	{ 0 },
};

static const char *const type_names[] = {
	[PROPERTY_BOOLEAN] = "boolean", [PROPERTY_INTEGER] = "integer",
	[PROPERTY_NUMBER] = "number",   [PROPERTY_NUMBERS] = "numbers",
	[PROPERTY_COLOR] = "color",     [PROPERTY_CHOICE] = "choice",
	[PROPERTY_STRING] = "string",   [PROPERTY_FILE] = "file",
	[PROPERTY_RECORDS] = "list",    [PROPERTY_PALETTE] = "palette",
	[PROPERTY_BINDING] = "object",  [PROPERTY_OBJECT] = "object",
	[PROPERTY_LIST] = "list",       [PROPERTY_NUMBERS_OR_NAME] = "numbers_or_name",
};

typedef json_t *describer(const struct property *property);

/* A type repeats a row to give it another default, whereas a method's own table comes first. */
static json_t *describe_tables(const struct property *const *tables, bool later_wins,
                               describer *describe)
{
	json_t *fields = json_object();
	for (; *tables; tables++)
		property_for_each(property, *tables)
			if (later_wins || !json_object_get(fields, property->name))
				json_object_set_new(fields, property->name, describe(property));
	return fields;
}

static void add_count(json_t *field, const struct property *property)
{
	bool is_most = property->type == PROPERTY_RECORDS || property->type == PROPERTY_FILE;
	if (property->count)
		json_object_set_new(field, is_most ? "max_count" : "count",
		                    json_integer(property->count));
}

static void add_fields(json_t *field, const struct property *property, describer *describe)
{
	const struct property *tables[] = { property->fields, NULL };
	if (property->fields)
		json_object_set_new(field, "fields", describe_tables(tables, false, describe));
}

/* All that the command needs to read a value from a word. */
static json_t *outline_property(const struct property *property)
{
	json_t *field = json_pack("{ss}", "type", type_names[property->type]);
	add_count(field, property);
	add_fields(field, property, outline_property);
	return field;
}

static json_t *describe_property(const struct property *property)
{
	json_t *field =
		json_pack("{ss ss}", "type", type_names[property->type], "help", property->help);
	union value initial = property_initial(property);
	if (property->flags & PROPERTY_REQUIRED)
		json_object_set_new(field, "required", json_true());
	else if (property->flags & PROPERTY_READ_ONLY)
		json_object_set_new(field, "read_only", json_true());
	else if (!(property->flags & PROPERTY_FROM_CONTEXT))
		json_object_set_new(field, "default", value_to_json(property, &initial));
	if (property->min < property->max) {
		json_object_set_new(field, "min", number_to_json(property->min));
		json_object_set_new(field, "max", number_to_json(property->max));
	}
	add_count(field, property);
	if (property->choices)
		json_object_set_new(field, "choices", names_to_json(property->choices));
	add_fields(field, property, describe_property);
	return field;
}

static json_t *describe_methods(const char *only, describer *describe)
{
	json_t *all = json_object();
	for (size_t i = 0; methods[i]; i++) {
		const struct method *method = methods[i];
		if (only && strcmp(method->name, only) != 0)
			continue;
		json_t *other_keys = method->other_keys ? describe(method->other_keys) : NULL;
		json_object_set_new(all, method->name,
		                    json_pack("{ss so sb sb so sb ss* so*}", "help", method->help,
		                              "positional", names_to_json(method->positional),
		                              "properties", method->takes_properties, "batchable",
		                              method->batchable, "params",
		                              describe_tables(method->params, false, describe),
		                              "bindable", method_is_bindable(method), "result",
		                              method->result, "other_keys", other_keys));
	}
	return all;
}

static json_t *describe_types(void)
{
	json_t *all = json_object();
	const struct object_type *type;
	for (size_t i = 0; (type = object_type_at(i)); i++) {
		json_object_set_new(
			all, type->name,
			json_pack("{ss so}", "help", type->help, "properties",
		                  describe_tables(type->tables, true, describe_property)));
	}
	return all;
}

static json_t *outline_types(char *const *names)
{
	json_t *all = json_object();
	const struct object_type *type;
	for (size_t i = 0; *names && (type = object_type_at(i)); i++) {
		json_t *fields = json_object();
		for (char *const *name = names; *name; name++) {
			const struct property *property = property_find_in(type->tables, *name);
			if (property)
				json_object_set_new(fields, *name, outline_property(property));
		}
		json_object_set_new(all, type->name, json_pack("{so}", "properties", fields));
	}
	return all;
}

static json_t *describe_events(void)
{
	json_t *all = json_object();
	for (size_t i = 0; event_names[i]; i++)
		json_object_set_new(all, event_names[i], json_string(event_help[i]));
	return all;
}

static bool run_describe(struct call *call, const void *data, json_t *json)
{
	const struct describe_params *params = data;
	json_t *types = params->properties ? outline_types(params->properties)
	                : params->method   ? json_object()
	                                   : describe_types();
	describer *describe = params->properties ? outline_property : describe_property;
	call->result = json_pack("{ss so so so}", "version", PACKAGE_VERSION, "methods",
	                         describe_methods(params->method, describe), "types", types,
	                         "events", params->method ? json_object() : describe_events());
	return true;
}

const struct method describe_method = {
	.name = "describe",
	.help = "List every method, type, property and event",
	.result = "The `version`, `methods`, `types` and `events`",
	.params = { describe_params },
	.params_size = sizeof(struct describe_params),
	.run = run_describe,
};

static bool run_identify(struct call *call, const void *params, json_t *json)
{
	/* A pid would not do: containers repeat them, and a forwarded socket hides them. */
	static sd_id128_t instance;
	int result = sd_id128_is_null(instance) ? sd_id128_randomize(&instance) : 0;
	if (result < 0)
		return error_set(call->error, "no random numbers: %s", strerror(-result));

	char text[SD_ID128_STRING_MAX];
	call->result = json_pack("{ss ss ss}", "instance", sd_id128_to_string(instance, text),
	                         "version", PACKAGE_VERSION, "clock",
	                         call->server->clock->manual ? "manual" : "real");
	return true;
}

const struct method identify_method = {
	.name = "identify",
	.help = "Say which run of the daemon this is, so that a client notices a restart",
	.result = "`instance`, which differs after each start; `version`; and `clock`",
	.run = run_identify,
};
