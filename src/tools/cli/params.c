#include "tools/cli/params.h"

#include <string.h>

#include "tools/cli/value.h"

#define MAX_KEY_PARTS 64

struct schema {
	const json_t *method;
	json_t *types;
	const json_t *type; /* the object's, where the arguments name it */
};

static const json_t *property_of(const json_t *type, const char *name)
{
	return json_object_get(json_object_get(type, "properties"), name);
}

/* With no type named, any type's property of that name will do, unless they disagree. */
static const json_t *find_property(const struct schema *schema, const char *name)
{
	if (schema->type)
		return property_of(schema->type, name);

	const json_t *found = NULL;
	const char *type_name;
	const json_t *type;
	json_object_foreach(schema->types, type_name, type) {
		const json_t *field = property_of(type, name);
		if (field && found && strcmp(field_type(field), field_type(found)) != 0)
			return NULL;
		found = field ? field : found;
	}
	return found;
}

static const json_t *find_field(const struct schema *schema, char *const *parts, size_t count)
{
	const json_t *field = json_object_get(json_object_get(schema->method, "params"), parts[0]);
	size_t used = 1;
	if (!field && json_is_true(json_object_get(schema->method, "properties")))
		field = find_property(schema, parts[0]);
	else if (!field)
		field = json_object_get(schema->method, "other_keys");
	else if (count > 1 && !json_object_get(field, "fields"))
		field = find_property(schema, parts[used++]); /* such as animate's `to` */

	for (; used < count; used++)
		field = json_object_get(json_object_get(field, "fields"), parts[used]);
	return field;
}

/* A name in place of an object is its type, so transition=iris goes with transition.ms=600. */
static json_t *descend(json_t *object, const char *name)
{
	json_t *member = json_object_get(object, name);
	if (!member || json_is_string(member))
		json_object_set_new(object, name, json_pack("{s:O*}", "type", member));
	member = json_object_get(object, name);
	return json_is_object(member) ? member : NULL;
}

static bool store(json_t *object, const char *name, json_t *value, bool extend)
{
	json_t *earlier = json_object_get(object, name);
	if (!earlier)
		return json_object_set(object, name, value) == 0;
	if (json_is_object(earlier) && json_is_string(value))
		return !json_object_get(earlier, "type") &&
		       json_object_set(earlier, "type", value) == 0;
	if (!extend)
		return false;
	if (json_is_string(earlier)) {
		earlier = json_pack("[O]", earlier);
		json_object_set_new(object, name, earlier);
	}
	return (json_is_array(value) ? json_array_extend : json_array_append)(earlier, value) == 0;
}

static bool assign(json_t *object, const struct schema *schema, const struct argument *argument,
                   char *key, struct error *error)
{
	char *parts[MAX_KEY_PARTS];
	size_t count = 0;
	do {
		if (count == MAX_KEY_PARTS)
			return error_set(error, "a key has at most %d parts", MAX_KEY_PARTS);
		parts[count++] = strsep(&key, ".");
	} while (key);

	/* A push's variables stay as typed, as those of `vars` do. */
	bool is_variable = count > 1 && strcmp(parts[0], "vars") == 0;
	json_t *value = argument->form == ARGUMENT_JSON ? value_from_json(argument->text, error)
	                : is_variable                   ? value_from_bytes(argument->text)
	                                                : value_from_word(argument->text,
	                                                                  find_field(schema, parts, count), error);
	if (!value)
		return false;
	for (size_t i = 0; object && i + 1 < count; i++)
		object = descend(object, parts[i]);
	bool stored =
		object && store(object, parts[count - 1], value, argument->form == ARGUMENT_ITEMS);
	json_decref(value);
	return stored || error_set(error, "given twice; keep one");
}

bool params_fill(json_t *params, const struct arguments *arguments, const json_t *method,
                 json_t *types, struct error *error)
{
	const struct argument *type = arguments_find(arguments, "type");
	struct schema schema = { method, types, type ? json_object_get(types, type->text) : NULL };

	for (size_t i = 0; i < arguments->list.count; i++) {
		const struct argument *argument = &arguments->list.items[i];
		char *key = xstrdup(argument->key);
		bool assigned = assign(params, &schema, argument, key, error);
		free(key);
		if (!assigned)
			return error_prefix(error, "%s", argument->key);
	}
	return true;
}
