#include "builder/uniforms.h"

#include <string.h>

#include "server/value.h"

static json_t *values_to_json(const struct object *effect, bool of_textures)
{
	json_t *values = json_object();
	property_for_each(parameter, effect->type->tables[0]) {
		union value value = property_get(parameter, effect);
		if (property_takes_file(parameter) == of_textures)
			json_object_set_new(values, parameter->name,
			                    value_to_json(parameter, &value));
	}
	return values;
}

void uniforms_report(const struct object *effect, json_t *json)
{
	json_object_set_new(json, "uniforms", values_to_json(effect, false));
	json_object_set_new(json, "textures", values_to_json(effect, true));
}

static void append_flat(json_t *flat, const json_t *list)
{
	size_t index;
	json_t *item;
	json_array_foreach(list, index, item) {
		if (json_is_array(item))
			append_flat(flat, item);
		else if (json_is_boolean(item))
			json_array_append_new(flat, json_integer(json_is_true(item)));
		else
			json_array_append(flat, item);
	}
}

static json_t *flatten(json_t *json)
{
	if (!json_is_array(json))
		return json_incref(json);
	json_t *flat = json_array();
	append_flat(flat, json);
	return flat;
}

bool uniform_from_json(const struct property *parameter, json_t *json, union value *value,
                       struct error *error)
{
	json_t *flat = flatten(json);
	bool is_one = !parameter->count && json_array_size(flat) == 1;
	bool ok = value_from_json(parameter, is_one ? json_array_get(flat, 0) : flat, value, error);
	json_decref(flat);
	return ok;
}

bool uniform_changes_form(const struct property *parameter, const json_t *json)
{
	if (parameter->type == PROPERTY_COLOR)
		return json_is_array(json);
	return json_is_string(json) && (parameter->count == 3 || parameter->count == 4);
}

static bool is_declared_for(const struct glsl *glsl, const char *name)
{
	struct glsl added = { .code = glsl->declarations };
	return glsl_mentions(&added, name);
}

json_t *uniforms_to_keep(const struct object *effect, struct glsl *glsl)
{
	json_t *values = values_to_json(effect, false);
	if (json_object_size(values) == 0)
		return values;
	const struct glsl *old = &((const struct own_effect_type *)effect->type)->glsl;
	bool same_text = strcmp(old->code, glsl->code) == 0;
	for (int i = 0; !same_text && i < old->uniform_count; i++) {
		const struct glsl_uniform *was = &old->uniforms[i];
		const struct glsl_uniform *is = glsl_find_uniform(glsl, was->name);
		if (is ? is->scalar != was->scalar || is->count != was->count
		       : !is_declared_for(old, was->name) || !glsl_mentions(glsl, was->name))
			json_object_del(values, was->name);
	}
	return values;
}

static bool declare(struct glsl *glsl, const char *name, json_t *json, struct error *error)
{
	json_t *flat = flatten(json);
	int count = json_is_array(flat) ? (int)json_array_size(flat) : json_is_string(flat) ? 4 : 1;
	json_decref(flat);
	return glsl_add_uniform(glsl, name, json_is_boolean(json) ? GLSL_BOOL : GLSL_FLOAT, count,
	                        error);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool uniforms_declare(struct glsl *glsl, json_t *values, struct error *error)
{
	if (json_object_size(values) > MAX_UNIFORMS)
		return error_set(error, "a shader has at most %d uniforms", MAX_UNIFORMS);
	const char *names[MAX_UNIFORMS], *name;
	size_t count = 0;
	json_t *json;
	json_object_foreach(values, name, json)
		names[count++] = name;
	/* So that the order in which a client gives them makes no new text. */
	qsort((void *)names, count, sizeof(*names), compare_names);

	for (size_t i = 0; i < count; i++) {
		json = json_object_get(values, names[i]);
		if (!glsl_find_uniform(glsl, names[i]) && !declare(glsl, names[i], json, error))
			return false;
		struct glsl_uniform *uniform = glsl_find_uniform(glsl, names[i]);
		uniform->is_color = json_is_string(json) && uniform->scalar == GLSL_FLOAT &&
		                    (uniform->count == 3 || uniform->count == 4);
	}
	return true;
}
