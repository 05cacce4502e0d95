#include "builder/shaders.h"

#include "asset/formats/text.h"
#include "builder/preset_file.h"
#include "builder/source.h"
#include "builder/uniforms.h"
#include "scene/effects/preset_effect.h"
#include "server/value.h"

/* One request's change to one effect. */
struct change {
	struct transaction *transaction;
	struct object *effect;
	json_t *json;
	const struct property *skip;

	char *code;
	struct file_value file;
	json_t *uniforms, *textures, *parameters;
};

static const struct property change_keys[] = {
	{ FIELD(struct change, code), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL },
	{ FIELD(struct change, file), FILE_OF(ASSET_TEXT), .flags = PROPERTY_OPTIONAL },
	{ FIELD(struct change, uniforms), .type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL },
	{ FIELD(struct change, textures), .type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL },
	{ 0 },
};

static const struct property preset_keys[] = {
	{ FIELD(struct change, file), FILE_OF(ASSET_SHADER), .flags = PROPERTY_OPTIONAL },
	{ FIELD(struct change, uniforms), .type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL },
	{ FIELD(struct change, parameters), .type = PROPERTY_OBJECT, .flags = PROPERTY_OPTIONAL },
	{ 0 },
};

static const struct property *keys_of(const struct object *effect)
{
	return object_is_preset(effect) ? preset_keys : change_keys;
}

static bool is_plain_key(const struct change *change, const char *key)
{
	return !property_find(change->skip, key) && !property_find(keys_of(change->effect), key);
}

/* A uniform's new value, by its own name or in "uniforms". */
static json_t *given_value(const struct change *change, const char *name)
{
	json_t *json = is_plain_key(change, name) ? json_object_get(change->json, name) : NULL;
	return json ? json : json_object_get(change->uniforms, name);
}

static bool set_value(struct change *change, const char *name, json_t *json)
{
	struct transaction *transaction = change->transaction;
	const struct property *property =
		object_type_property(change->effect->type, name, &transaction->error);
	union value value;
	if (!property || !uniform_from_json(property, json, &value, &transaction->error))
		return false;
	struct asset_query query = { ASSET_IMAGE, .fit_width = MAX_TEXTURE_SIZE,
		                     .fit_height = MAX_TEXTURE_SIZE };
	if (property_takes_file(property) && value.file.path &&
	    !build_read_file_as(transaction, query, &value.file)) {
		value_finish(property, &value);
		return false;
	}
	scene_set(transaction->scene, change->effect, property, value);
	return true;
}

static bool set_uniforms(struct change *change, json_t *values)
{
	struct transaction *transaction = change->transaction;
	const struct property *tables[] = { change->effect->type->tables[0], NULL };
	const char *name;
	json_t *json;
	json_object_foreach(values, name, json) {
		if (!property_find(tables[0], name)) {
			error_format(&transaction->error, "the shader has no uniform \"%s\"", name);
			property_suggest(tables, name, &transaction->error);
		} else if (set_value(change, name, json)) {
			continue;
		}
		if (json_object_get(change->uniforms, name))
			build_fault_at(transaction, change->uniforms, name);
		return false;
	}
	return true;
}

static bool set_plain_keys(struct change *change)
{
	const char *key;
	json_t *json;
	json_object_foreach(change->json, key, json)
		if (is_plain_key(change, key) && !set_value(change, key, json))
			return build_fault_at(change->transaction, change->json, key);
	return true;
}

static bool set_as_given(struct change *change)
{
	return set_uniforms(change, change->uniforms) && set_uniforms(change, change->textures) &&
	       set_uniforms(change, change->parameters) && set_plain_keys(change);
}

/* Macros can hide a declaration from glsl_init, and nothing could set such a uniform. */
static bool check_report(struct glsl *glsl, const struct shader_report *report, struct error *error)
{
	for (int i = 0; i < MIN(report->uniform_count, (int)LENGTH(report->uniforms)); i++) {
		const struct shader_uniform *used = &report->uniforms[i];
		const struct glsl_uniform *known = glsl_find_uniform(glsl, used->name);
		if (!known || (used->count == 0 && known->scalar != GLSL_SAMPLER) ||
		    used->count > known->count)
			return error_set(error, "declare the uniform \"%s\" once, without macros",
			                 used->name);
	}
	return true;
}

/* `glsl` is NULL for a preset. */
static bool compile(struct transaction *transaction, struct effect_type *type, struct glsl *glsl)
{
	struct shader *shader = &type->shader;
	if (shader->has_compiled)
		return true;
	file_set_keep(&transaction->files, type->base.resource);
	screen_for_each(screen, transaction->server->screens) {
		const struct shader_report *report;
		if (!transaction_ask(transaction, screen, (struct gpu_question){ .shader = shader },
		                     &report) ||
		    (report && glsl && !check_report(glsl, report, &transaction->error)))
			return false;
		type->uses_time = report && report->uses_time;
	}
	shader->has_compiled = !transaction->pending_checks;
	return true;
}

/* The old values that still apply, under the new ones. Null takes one away. */
static json_t *merge_values(const struct change *change, struct glsl *glsl)
{
	json_t *values = uniforms_to_keep(change->effect, glsl), *json;
	const char *name;
	json_object_foreach(change->uniforms, name, json) {
		if (json_is_null(json))
			json_object_del(values, name);
		else
			json_object_set(values, name, json);
	}
	json_object_foreach(change->json, name, json)
		if (is_plain_key(change, name) &&
		    (json_object_get(values, name) || glsl_find_uniform(glsl, name)))
			json_object_set(values, name, json);
	return values;
}

static bool blame_text(const struct change *change)
{
	if (change->file.path)
		error_add_context(&change->transaction->error, "%s", change->file.path);
	return build_fault_at(change->transaction, change->json,
	                      change->file.path ? "file" : "code");
}

/* What a new text leaves as it was: a shader's pictures, and a preset's changed parameters. */
static void inherit(struct object *effect, const struct object *old)
{
	if (object_is_shader(effect))
		((struct own_effect *)effect)->output = ((const struct own_effect *)old)->output;
	property_for_each(was, old->type->tables[0]) {
		const struct property *is = property_find(effect->type->tables[0], was->name);
		union value value = property_read(was, old);
		if (!is || is->type != was->type)
			continue;
		if (property_takes_file(is) && value.file.path) {
			value.file.path = xstrdup(value.file.path);
			resource_ref(value.file.content);
			property_swap(is, effect, &value);
		} else if (object_is_preset(effect) && value.numbers[0] != was->initial[0]) {
			value.numbers[0] = CLAMP(value.numbers[0], is->min, is->max);
			property_swap(is, effect, &value);
		}
	}
}

static bool replace_effect(struct change *change, const struct object_type *type)
{
	struct transaction *transaction = change->transaction;
	struct object *old = change->effect;
	char *path = object_path(old);
	struct object *effect = scene_add(transaction->scene, old->parent, type,
	                                  object_path_last(path), &transaction->error);
	free(path);
	if (!effect)
		return false;
	effect->owner = old->owner;
	((struct effect *)effect)->padding = ((struct effect *)old)->padding;
	inherit(effect, old);
	change->effect = effect;
	return true;
}

static void hand_over_text(struct change *change)
{
	struct scene *scene = change->transaction->scene;
	scene_set(scene, change->effect, property_find(own_effect_properties, "code"),
	          (union value){ .string = change->code });
	scene_set(scene, change->effect, property_find(own_effect_properties, "file"),
	          (union value){ .file = change->file });
	change->code = NULL;
	change->file = (struct file_value){ 0 };
}

static bool take_type(struct change *change, struct glsl *glsl)
{
	struct own_effect_type *type = own_effect_type_get(glsl);
	const struct object_type *base = &type->effect.base;
	bool ok =
		(compile(change->transaction, &type->effect, &type->glsl) || blame_text(change)) &&
		(change->effect->type == base || replace_effect(change, base));
	resource_unref(&type->resource);
	if (ok)
		hand_over_text(change);
	return ok;
}

static bool set_text(struct change *change)
{
	struct transaction *transaction = change->transaction;
	struct glsl glsl;
	if (!glsl_init(&glsl,
	               change->code ? change->code : text_from_resource(change->file.content),
	               &transaction->error)) {
		glsl_finish(&glsl);
		return blame_text(change);
	}
	json_t *values = merge_values(change, &glsl);
	bool ok = uniforms_declare(&glsl, values, &transaction->error);
	if (ok) {
		ok = take_type(change, &glsl) && set_uniforms(change, values);
	} else {
		glsl_finish(&glsl);
		build_fault_at(transaction, change->json, "uniforms");
	}
	json_decref(values);
	return ok && set_uniforms(change, change->textures) && set_plain_keys(change);
}

static bool set_preset(struct change *change)
{
	struct transaction *transaction = change->transaction;
	struct preset preset = { 0 };
	uint64_t hash;
	bool ok = preset_file_read(transaction, change->file.path, &preset, &hash);
	if (!ok || transaction_is_waiting(transaction)) {
		preset_finish(&preset);
		transaction->incomplete |= ok;
		return ok || blame_text(change);
	}
	struct preset_effect_type *type = preset_effect_type_get(&preset, hash);
	const struct object_type *base = &type->effect.base;
	ok = (compile(transaction, &type->effect, NULL) || blame_text(change)) &&
	     (change->effect->type == base || replace_effect(change, base));
	resource_unref(&type->resource);
	if (!ok)
		return false;
	scene_set(transaction->scene, change->effect, preset_effect_properties,
	          (union value){ .file = change->file });
	change->file = (struct file_value){ 0 };
	return set_as_given(change);
}

static bool set_new_text(struct change *change)
{
	struct transaction *transaction = change->transaction;
	if (transaction->server->refuses_shaders && !transaction->is_trusted)
		return error_set(
			&transaction->error,
			"this daemon takes no shaders from clients; it was "
			"started with --client-shaders refuse, or its settings have a fault");
	if (change->code && change->file.path)
		return error_set(&transaction->error, "give \"code\" or \"file\", not both");
	bool is_preset = object_is_preset(change->effect);
	if (change->file.path &&
	    !build_read_file(transaction, is_preset ? ASSET_SHADER : ASSET_TEXT, &change->file))
		return build_fault_at(transaction, change->json, "file");
	if (is_preset)
		return set_preset(change);
	if (change->code || change->file.content)
		return set_text(change);
	transaction->incomplete = true; /* until the file is in, its uniforms are unknown */
	return true;
}

static bool set_values(struct change *change)
{
	if (object_is_preset(change->effect))
		return effect_type_of(change->effect)->shader.preset
		               ? set_as_given(change)
		               : error_set(&change->transaction->error,
		                           "a preset needs a \"file\"");
	const struct own_effect *own = (const struct own_effect *)change->effect;
	if (!own->code && !own->file.path)
		return error_set(&change->transaction->error,
		                 "a shader needs \"code\" or \"file\"");

	property_for_each(parameter, change->effect->type->tables[0]) {
		if (!uniform_changes_form(parameter, given_value(change, parameter->name)))
			continue;
		change->code = own->code ? xstrdup(own->code) : NULL;
		change->file.path = own->file.path ? xstrdup(own->file.path) : NULL;
		change->file.content = resource_ref(own->file.content);
		return set_text(change);
	}
	return set_as_given(change);
}

static bool check_shader(const struct change *change)
{
	struct transaction *transaction = change->transaction;
	const struct object *effect = change->effect;
	if (effect_is_for_output(effect) && effect->parent->type->kind == OBJECT_NODE)
		return error_set(
			&transaction->error,
			"\"output\" is for the whole output: put it on the stage or a camera");
	property_for_each(row, effect->type->tables[0])
		if (property_takes_file(row) && !property_read(row, effect).file.path)
			return error_set(
				&transaction->error,
				"give the sampler \"%s\" a file in \"textures\"; the picture "
				"itself comes from source(uv)",
				row->name);
	return true;
}

bool shader_effect_set(struct transaction *transaction, struct object **effect, json_t *json,
                       const struct property *skip)
{
	struct change change = {
		.transaction = transaction, .effect = *effect, .json = json, .skip = skip
	};
	bool ok = build_read_fields(transaction, keys_of(*effect), &change, json) &&
	          (change.code || change.file.path ? set_new_text(&change) : set_values(&change)) &&
	          check_shader(&change);
	properties_finish(change_keys, &change);
	*effect = change.effect;
	return ok;
}
