#include "builder/builder.h"

#include <assert.h>
#include <string.h>

#include "builder/animation.h"
#include "builder/binding.h"
#include "builder/fonts.h"
#include "builder/gpu.h"
#include "builder/maps.h"
#include "builder/models.h"
#include "builder/quota.h"
#include "builder/shaders.h"
#include "builder/sprites.h"
#include "scene/effects/own_effect.h"
#include "scene/nodes/particles.h"
#include "scene/nodes/text.h"
#include "scene/nodes/video.h"
#include "server/value.h"

struct child_params {
	char *name, *type;
	json_t *children, *animations;
};

const struct property build_child_keys[] = {
	{ FIELD(struct child_params, name), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED },
	{ FIELD(struct child_params, type), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED },
	{ FIELD(struct child_params, children), .type = PROPERTY_LIST },
	{ ANIMATIONS_KEY(struct child_params) },
	{ 0 },
};

const struct property build_effect_keys[] = {
	{ FIELD(struct child_params, type), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED },
	{ ANIMATIONS_KEY(struct child_params) },
	{ 0 },
};

/* Puts the path of `parent`'s child `name` before the message. */
static bool blame(struct transaction *transaction, const struct object *parent, const char *name)
{
	char *path = object_path(parent);
	error_add_context(&transaction->error, "%s%s%s", path, *path ? "/" : "", name);
	free(path);
	return false;
}

static bool blame_object(struct transaction *transaction, const struct object *object)
{
	char *path = object_path(object);
	error_add_context(&transaction->error, "%s", path);
	free(path);
	return false;
}

static bool read_files(struct transaction *transaction, const struct object *object,
                       const struct property *property, const json_t *settings, union value *value)
{
	if (!property_takes_file(property) || !value->file.path)
		return true;
	switch (property->asset) {
	case ASSET_FONT:
		return fonts_read(transaction, &value->file);
	case ASSET_MAP:
		return map_load(transaction, &value->file);
	case ASSET_MODEL:
		return models_read(transaction, &value->file);
	case ASSET_SHEET:
		return sprites_read_atlas(transaction, &value->file);
	case ASSET_IMAGE:
		return sprites_read_image(transaction, object, settings, &value->file);
	default:
		return build_read_file(transaction, property->asset, &value->file);
	}
}

static bool set_property(struct transaction *transaction, struct object *object,
                         const struct property *property, const json_t *settings)
{
	json_t *json = json_object_get(settings, property->name);
	union value value;
	if (!value_from_json(property, json, &value, &transaction->error))
		return false;
	if (property->flags & PROPERTY_CHILDREN)
		return true;
	if (!quota_spend_on_value(transaction, property, json) ||
	    !read_files(transaction, object, property, settings, &value) ||
	    (property->type == PROPERTY_BINDING &&
	     !binding_prepare(transaction, property, value.pointer))) {
		value_finish(property, &value);
		return false;
	}
	if (transaction->source && (property->flags & PROPERTY_REFERENCE) && json_is_string(json))
		*array_push(&transaction->source->references) =
			(struct build_reference){ object, property, settings };
	scene_set(transaction->scene, object, property, value);
	return true;
}

static bool build_children(struct transaction *transaction, struct object *parent, json_t *children,
                           const char *key);

static bool build_cameras(struct transaction *transaction, struct stage *stage, json_t *cameras)
{
	struct scene *scene = transaction->scene;
	if (cameras)
		scene_remove_cameras(scene, stage);
	if (!build_children(transaction, &stage->object, cameras, "cameras"))
		return false;
	scene_choose_camera(scene, stage);
	return true;
}

static bool finish_stage(struct transaction *transaction, struct stage *stage, const json_t *json)
{
	bool is_sized = json_object_get(json, "width") || json_object_get(json, "height");
	if (is_sized && !check_resize(transaction, stage))
		return blame_object(transaction, &stage->object);
	return build_cameras(transaction, stage, json_object_get(json, "cameras"));
}

static bool build_effect(struct transaction *transaction, struct object *owner, json_t *json,
                         size_t index)
{
	char *name = xasprintf("effects/%zu", index);
	bool ok = json_is_string(json_object_get(json, "type"));
	if (ok) {
		ok = build_object(transaction, owner, name, json, build_effect_keys);
	} else {
		error_format(&transaction->error, "an effect is an object with a \"type\"");
		blame(transaction, owner, name);
	}
	free(name);
	return ok || (json_is_object(json) && build_fault_at(transaction, json, NULL));
}

static bool build_effects(struct transaction *transaction, struct object *owner, json_t *effects)
{
	if (!effects)
		return true;
	list_for_each_safe(struct object, effect, &owner->effects, link)
		scene_remove(transaction->scene, effect);
	for (size_t i = 0; i < json_array_size(effects); i++)
		if (!build_effect(transaction, owner, json_array_get(effects, i), i))
			return build_fault_at(transaction, effects, NULL);
	return true;
}

bool build_set(struct transaction *transaction, struct object *object, json_t *json,
               const struct property *skip)
{
	if (!quota_spend(transaction, MAX(json_object_size(json), 1)))
		return false;
	if (object_is_own_effect(object))
		return shader_effect_set(transaction, &object, json, skip) ||
		       blame_object(transaction, object);

	const char *key;
	json_t *value;
	json_object_foreach(json, key, value) {
		if (property_find(skip, key))
			continue;
		const struct property *property = property_find_in(object->type->tables, key);
		if (!property)
			object_type_refuse_key(object->type, skip, key, &transaction->error);
		if (!property || !set_property(transaction, object, property, json)) {
			build_fault_at(transaction, json, key);
			return blame_object(transaction, object);
		}
	}
	if (!object_check(object, &transaction->error) || !quota_spend_on(transaction, object) ||
	    !check_effects(transaction, object))
		return blame_object(transaction, object);
	sprites_listen(transaction, object);
	if (object->type == &particles_type.base && json_object_get(json, "burst"))
		scene_burst(transaction->scene, object);
	if (!build_effects(transaction, object, json_object_get(json, "effects")))
		return false;
	return object->type != &stage_type ||
	       finish_stage(transaction, (struct stage *)object, json);
}

static bool suits_list(const char *type_name, const char *key, struct error *error)
{
	if (strcmp(key, "cameras") != 0)
		return true;
	const struct object_type *type = object_type_find(type_name, error);
	return type &&
	       (type->kind == OBJECT_CAMERA || error_set(error, "a %s is not a camera", type_name));
}

static bool build_child(struct transaction *transaction, struct object *parent, json_t *json,
                        const char *key, size_t index, struct table *names)
{
	struct error *error = &transaction->error;
	struct child_params child = { 0 };
	bool ok = (json_is_object(json) || error_set(error, "must be an object")) &&
	          build_read_fields(transaction, build_child_keys, &child, json) &&
	          suits_list(child.type, key, error) &&
	          (!table_get(names, child.name) ||
	           error_set(error, "the name \"%s\" is used twice", child.name));
	if (ok) {
		assert(child.name);
		table_put(names, json_string_value(json_object_get(json, "name")), json);
		ok = build_object(transaction, parent, child.name, json, build_child_keys);
	} else {
		error_add_context(error, "%s[%zu]", key, index);
		blame(transaction, parent->parent, parent->name);
	}
	properties_finish(build_child_keys, &child);
	return ok || (json_is_object(json) && build_fault_at(transaction, json, NULL));
}

static bool build_children(struct transaction *transaction, struct object *parent, json_t *children,
                           const char *key)
{
	if (!children)
		return true;
	struct table names = { 0 };
	bool ok = true;
	for (size_t i = 0; ok && i < json_array_size(children); i++)
		ok = build_child(transaction, parent, json_array_get(children, i), key, i, &names);
	table_finish(&names);
	return ok || build_fault_at(transaction, children, NULL);
}

struct object *build_typed_object(struct transaction *transaction, struct object *parent,
                                  const struct object_type *type, const char *name, json_t *json,
                                  const struct property *skip)
{
	struct object *object = NULL;
	if (quota_has_memory(transaction, type->size))
		object = scene_add(transaction->scene, parent, type, name, &transaction->error);
	if (!object) {
		blame(transaction, parent, name);
		return NULL;
	}
	if (type == &video_type.base)
		video_enlist((struct video *)object);
	if (type == &text_type.base)
		((struct text_node *)object)->is_from_file = transaction->source;
	if (!build_set(transaction, object, json, skip))
		return NULL;
	if (object_is_own_effect(object))
		object = object_child(parent, name, strlen(name)); /* its text gave it a new type */
	bool ok =
		build_children(transaction, object, json_object_get(json, "children"),
	                       "children") &&
		(build_animations(transaction, object, json) || blame_object(transaction, object));
	return ok ? object : NULL;
}

struct object *build_object(struct transaction *transaction, struct object *parent,
                            const char *name, json_t *json, const struct property *skip)
{
	const struct object_type *type = object_type_find(
		json_string_value(json_object_get(json, "type")), &transaction->error);
	if (type)
		return build_typed_object(transaction, parent, type, name, json, skip);
	build_fault_at(transaction, json, "type");
	blame(transaction, parent, name);
	return NULL;
}
