#include "methods/schema.h"

#include "builder/animation.h"
#include "builder/binding.h"
#include "builder/builder.h"
#include "builder/stage_file.h"
#include "methods/table.h"
#include "scene/effects/effect.h"
#include "server/value.h"

/* A new type of property must be given its schema here. */
#pragma GCC diagnostic error "-Wswitch"

static json_t *of_type(const char *type)
{
	return json_pack("{ss}", "type", type);
}

/* Like the others, it takes over the schemas that it is given. */
static json_t *either(json_t *one, json_t *other)
{
	return json_pack("{s[oo]}", "anyOf", one, other);
}

static json_t *list_of(json_t *item, int least, int most)
{
	return json_pack("{ss so si si}", "type", "array", "items", item, "minItems", least,
	                 "maxItems", most);
}

static json_t *reference_to(const char *definition)
{
	return json_pack("{ss+}", "$ref", "#/definitions/", definition);
}

static json_t *list_of_defined(const char *definition)
{
	return json_pack("{ss so}", "type", "array", "items", reference_to(definition));
}

static json_t *number_schema(const struct property *property)
{
	return json_pack("{ss so so}", "type",
	                 property->type == PROPERTY_INTEGER ? "integer" : "number",
	                 property->flags & PROPERTY_ABOVE_MIN ? "exclusiveMinimum" : "minimum",
	                 number_to_json(property->min), "maximum", number_to_json(property->max));
}

static json_t *numbers_schema(const struct property *property)
{
	json_t *list = list_of(number_schema(property), property->count, property->count);
	bool may_be_one = property->flags & (PROPERTY_UNIFORM | PROPERTY_OR_INDEX);
	return may_be_one ? either(number_schema(property), list) : list;
}

static json_t *color_schema(void)
{
	return json_pack("{ss ss}", "type", "string", "pattern",
	                 "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$");
}

static json_t *path_schema(void)
{
	return json_pack("{ss si}", "type", "string", "minLength", 1);
}

static json_t *choice_schema(const char *const *choices)
{
	return json_pack("{so}", "enum", names_to_json(choices));
}

static json_t *record_schema(const struct property *fields);

static json_t *object_schema(const struct property *property)
{
	json_t *object = property->fields ? record_schema(property->fields) : of_type("object");
	return property->flags & PROPERTY_TYPE_ALONE ? either(of_type("string"), object) : object;
}

static json_t *value_schema(const struct property *property)
{
	switch (property->type) {
	case PROPERTY_BOOLEAN:
		return of_type("boolean");
	case PROPERTY_INTEGER:
	case PROPERTY_NUMBER:
		return number_schema(property);
	case PROPERTY_NUMBERS:
		return numbers_schema(property);
	case PROPERTY_NUMBERS_OR_NAME:
		return either(of_type("string"), numbers_schema(property));
	case PROPERTY_COLOR:
		return color_schema();
	case PROPERTY_CHOICE:
		return choice_schema(property->choices);
	case PROPERTY_STRING:
		return of_type("string");
	case PROPERTY_FILE:
		return property->count
		               ? either(path_schema(), list_of(path_schema(), 1, property->count))
		               : path_schema();
	case PROPERTY_PALETTE:
		return either(path_schema(), list_of(color_schema(), 1, MAX_PALETTE_COLORS));
	case PROPERTY_RECORDS:
		return list_of(property->flags & PROPERTY_BARE ? value_schema(property->fields)
		                                               : record_schema(property->fields),
		               0, property->count);
	case PROPERTY_BINDING:
		return property->flags & PROPERTY_BY_TRIGGER
		               ? json_pack("{ss so}", "type", "object", "additionalProperties",
		                           reference_to("requests"))
		               : reference_to("requests");
	case PROPERTY_OBJECT:
		return object_schema(property);
	case PROPERTY_LIST:
		return of_type("array");
	}
	abort();
}

static json_t *property_schema(const struct property *property)
{
	json_t *schema = value_schema(property);
	if (property->flags & PROPERTY_OPTIONAL)
		schema = either(schema, of_type("null"));
	if (property->help)
		json_object_set_new(schema, "description", json_string(property->help));
	union value initial = property_initial(property);
	if (!(property->flags & (PROPERTY_REQUIRED | PROPERTY_FROM_CONTEXT)) &&
	    !value_is_unset(property, &initial))
		json_object_set_new(schema, "default", value_to_json(property, &initial));
	return schema;
}

static void add_key(json_t *record, const char *name, json_t *schema)
{
	json_object_set_new(json_object_get(record, "properties"), name, schema);
}

static void add_table(json_t *record, const struct property *table)
{
	property_for_each(property, table) {
		if (!(property->flags & PROPERTY_READ_ONLY))
			add_key(record, property->name, property_schema(property));
		if (property->flags & PROPERTY_REQUIRED)
			json_array_append_new(json_object_get(record, "required"),
			                      json_string(property->name));
	}
}

static json_t *record_schema(const struct property *fields)
{
	json_t *record = json_pack("{ss sb s[] s{}}", "type", "object", "additionalProperties",
	                           false, "required", "properties");
	add_table(record, fields);
	return record;
}

static void define_items(json_t *record, const char *key, const char *definition)
{
	json_t *list = json_object_get(json_object_get(record, "properties"), key);
	if (list)
		json_object_set_new(list, "items", reference_to(definition));
}

/* `keys` are those that it has beside its properties. */
static json_t *type_schema(const struct object_type *type, const struct property *keys)
{
	json_t *record = record_schema(keys);
	json_object_set_new(record, "description", json_string(type->help));
	for (const struct property *const *table = type->tables; *table; table++)
		add_table(record, *table);
	add_key(record, "type", json_pack("{ss}", "const", type->name));
	if (type->child_kinds & 1U << OBJECT_NODE)
		add_key(record, "children",
		        list_of_defined(type == &stage_type ? "any_child" : "any_node"));
	else if (type->kind != OBJECT_EFFECT)
		add_key(record, "children", list_of(json_true(), 0, 0));
	define_items(record, "animations", "animation");
	define_items(record, "cameras", "any_camera");
	define_items(record, "effects", "any_effect");
	/* Its uniforms are properties too, and only its code knows them. */
	if (type->kind == OBJECT_EFFECT && ((const struct effect_type *)type)->is_own)
		json_object_del(record, "additionalProperties");
	return record;
}

/* By `if` and not `oneOf`, so that an editor reports the mistake and not every other type. */
static json_t *any_of_kinds(unsigned kinds)
{
	json_t *names = json_array(), *cases = json_array();
	const struct object_type *type;
	for (size_t i = 0; (type = object_type_at(i)); i++) {
		if (!(kinds & 1U << type->kind))
			continue;
		json_array_append_new(names, json_string(type->name));
		json_array_append_new(cases,
		                      json_pack("{s{s[s] s{s{ss}}} so}", "if", "required", "type",
		                                "properties", "type", "const", type->name, "then",
		                                reference_to(type->name)));
	}
	return json_pack("{ss s[s] s{s{so}} so}", "type", "object", "required", "type",
	                 "properties", "type", "enum", names, "allOf", cases);
}

static json_t *request_schema(void)
{
	json_t *names = json_array(), *cases = json_array();
	for (const struct method *const *each = methods; *each; each++) {
		const struct method *method = *each;
		if (!method_is_bindable(method))
			continue;
		json_t *params = record_schema((const struct property[]){ { 0 } });
		for (const struct property *const *table = method->params; *table; table++)
			add_table(params, *table);
		if (method->takes_properties || method->other_keys)
			json_object_del(params, "additionalProperties");
		json_array_append_new(names, json_string(method->name));
		json_array_append_new(cases, json_pack("{s{s{s{ss}}} s{s{so}}}", "if", "properties",
		                                       "method", "const", method->name, "then",
		                                       "properties", "params", params));
	}
	return json_pack("{ss sb s[s] s{s{so} so s{ss}} so}", "type", "object",
	                 "additionalProperties", false, "required", "method", "properties",
	                 "method", "enum", names, "params", of_type("object"), "jsonrpc", "const",
	                 "2.0", "allOf", cases);
}

static json_t *definitions(void)
{
	json_t *animation = record_schema(animation_keys);
	add_table(animation, animation_target_key);
	json_t *all = json_pack("{so so so so so}", "animation", animation, "any_child",
	                        any_of_kinds(1U << OBJECT_NODE | 1U << OBJECT_CAMERA), "any_node",
	                        any_of_kinds(1U << OBJECT_NODE), "any_camera",
	                        any_of_kinds(1U << OBJECT_CAMERA), "any_effect",
	                        any_of_kinds(1U << OBJECT_EFFECT));
	json_object_set_new(all, "request", request_schema());
	json_object_set_new(all, "requests",
	                    either(reference_to("request"),
	                           list_of(reference_to("request"), 0, MAX_BOUND_REQUESTS)));
	const struct object_type *type;
	for (size_t i = 0; (type = object_type_at(i)); i++)
		if (type != &stage_type)
			json_object_set_new(all, type->name,
			                    type_schema(type, type->kind == OBJECT_EFFECT
			                                              ? build_effect_keys
			                                              : build_child_keys));
	return all;
}

bool schema_print(FILE *out)
{
	json_t *schema = json_pack("{ss ss}", "$schema", "http://json-schema.org/draft-07/schema#",
	                           "title", "A stage file of " PACKAGE_STRING);
	json_object_update_new(schema, type_schema(&stage_type, stage_file_keys));
	json_object_set_new(schema, "definitions", definitions());
	bool ok = json_dumpf(schema, out, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) == 0 &&
	          fputc('\n', out) != EOF && fflush(out) == 0;
	json_decref(schema);
	return ok;
}
