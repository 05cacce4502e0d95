#include "command/builder.h"

#include <assert.h>
#include <string.h>

#include "command/allowance.h"
#include "command/animate.h"
#include "command/binding.h"
#include "command/effects.h"
#include "command/fonts.h"
#include "command/maps.h"
#include "command/shaders.h"
#include "command/sprites.h"
#include "command/value.h"
#include "scene/effects/own_effect.h"
#include "scene/nodes/particles.h"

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

bool build_fault_at(struct request *request, const json_t *json, const char *key)
{
	struct build_source *source = request->source;
	if (source && !source->fault) {
		source->fault = json;
		source->fault_key = key ? xstrdup(key) : NULL;
	}
	return false;
}

bool build_read_fields(struct request *request, const struct property *table, void *owner,
                       json_t *json)
{
	property_for_each(property, table)
		if (!fields_from_json((struct property[]){ *property, { 0 } }, owner, json,
		                      &request->error))
			return build_fault_at(request, json, property->name);
	return true;
}

/* Puts the path of `parent`'s child `name` before the message. */
static bool blame(struct request *request, const struct object *parent, const char *name)
{
	char *path = object_path(parent);
	error_add_context(&request->error, "%s%s%s", path, *path ? "/" : "", name);
	free(path);
	return false;
}

static bool blame_object(struct request *request, const struct object *object)
{
	char *path = object_path(object);
	error_add_context(&request->error, "%s", path);
	free(path);
	return false;
}

bool build_read_file(struct request *request, enum asset_kind kind, struct file_value *file)
{
	if (request->source && file->path[0] != '/') {
		char *path = xasprintf("%s%s", request->source->folder, file->path);
		free(file->path);
		file->path = path;
	}
	if (kind == ASSET_MAP)
		return map_load(request, file);
	if (kind == ASSET_SHEET)
		return sprites_read_atlas(request, file);
	struct asset_query query = { .kind = kind, .path = file->path };
	struct resource *content;
	if (!request_files_get(&request->files, &query, &content, &request->error))
		return false;
	if (kind == ASSET_IMAGE &&
	    !request_may_draw(request, file->path, image_from_resource(content)))
		return false;
	file->content = resource_ref(content);
	return true;
}

static bool read_files(struct request *request, const struct property *property, union value *value)
{
	if (!property_takes_file(property) || !value->file.path)
		return true;
	return property->asset == ASSET_FONT
	               ? fonts_read(request, &value->file)
	               : build_read_file(request, property->asset, &value->file);
}

static bool set_property(struct request *request, struct object *object, const char *name,
                         const json_t *settings)
{
	json_t *json = json_object_get(settings, name);
	const struct property *property = object_type_property(object->type, name, &request->error);
	union value value;
	if (!property || !value_from_json(property, json, &value, &request->error))
		return false;
	if (property->flags & PROPERTY_CHILDREN)
		return true;
	if (!request_may_set(request, property, json) || !read_files(request, property, &value)) {
		value_finish(property, &value);
		return false;
	}
	if (property->type == PROPERTY_BINDING && value.pointer)
		binding_adopt(value.pointer, request);
	if (request->source && (property->flags & PROPERTY_REFERENCE) && json_is_string(json))
		*array_push(&request->source->references) =
			(struct build_reference){ object, property, settings };
	scene_set(request->server->scene, object, property, value);
	return true;
}

static bool build_children(struct request *request, struct object *parent, json_t *children,
                           const char *key);

static bool build_cameras(struct request *request, struct stage *stage, json_t *cameras)
{
	struct scene *scene = request->server->scene;
	if (cameras)
		scene_remove_cameras(scene, stage);
	if (!build_children(request, &stage->object, cameras, "cameras"))
		return false;
	scene_choose_camera(scene, stage);
	return true;
}

static bool finish_stage(struct request *request, struct stage *stage, const json_t *json)
{
	bool is_sized = json_object_get(json, "width") || json_object_get(json, "height");
	if (is_sized && !request_may_resize(request, stage))
		return blame_object(request, &stage->object);
	return build_cameras(request, stage, json_object_get(json, "cameras"));
}

static bool build_effect(struct request *request, struct object *owner, json_t *json, size_t index)
{
	char *name = xasprintf("effects/%zu", index);
	bool ok = json_is_string(json_object_get(json, "type"));
	if (ok) {
		ok = build_object(request, owner, name, json, build_effect_keys);
	} else {
		error_format(&request->error, "an effect is an object with a \"type\"");
		blame(request, owner, name);
	}
	free(name);
	return ok || (json_is_object(json) && build_fault_at(request, json, NULL));
}

static bool build_effects(struct request *request, struct object *owner, json_t *effects)
{
	if (!effects)
		return true;
	list_for_each_safe(struct object, effect, &owner->effects, link)
		scene_remove(request->server->scene, effect);
	for (size_t i = 0; i < json_array_size(effects); i++)
		if (!build_effect(request, owner, json_array_get(effects, i), i))
			return build_fault_at(request, effects, NULL);
	return true;
}

bool build_set(struct request *request, struct object *object, json_t *json,
               const struct property *skip)
{
	if (!request_may_change(request, MAX(json_object_size(json), 1)))
		return false;
	if (object_is_own_effect(object))
		return shader_effect_set(request, &object, json, skip) ||
		       blame_object(request, object);

	const char *key;
	json_t *value;
	json_object_foreach(json, key, value) {
		if (!property_find(skip, key) && !set_property(request, object, key, json)) {
			build_fault_at(request, json, key);
			return blame_object(request, object);
		}
	}
	if ((object->type->check && !object->type->check(object, &request->error)) ||
	    !request_may_examine(request, object) || !effects_prepare(request, object))
		return blame_object(request, object);
	sprites_listen(request, object);
	if (object->type == &particles_type.base && json_object_get(json, "burst"))
		scene_burst(request->server->scene, object);
	if (!build_effects(request, object, json_object_get(json, "effects")))
		return false;
	return object->type != &stage_type || finish_stage(request, (struct stage *)object, json);
}

static bool suits_list(const char *type_name, const char *key, struct error *error)
{
	if (strcmp(key, "cameras") != 0)
		return true;
	const struct object_type *type = object_type_find(type_name, error);
	return type &&
	       (type->kind == OBJECT_CAMERA || error_set(error, "a %s is not a camera", type_name));
}

static bool build_child(struct request *request, struct object *parent, json_t *json,
                        const char *key, size_t index, json_t *names)
{
	struct error *error = &request->error;
	struct child_params child = { 0 };
	bool ok = (json_is_object(json) || error_set(error, "must be an object")) &&
	          build_read_fields(request, build_child_keys, &child, json) &&
	          suits_list(child.type, key, error) &&
	          (!json_object_get(names, child.name) ||
	           error_set(error, "the name \"%s\" is used twice", child.name));
	if (ok) {
		assert(child.name);
		json_object_set_new(names, child.name, json_null());
		ok = build_object(request, parent, child.name, json, build_child_keys);
	} else {
		error_add_context(error, "%s[%zu]", key, index);
		blame(request, parent->parent, parent->name);
	}
	properties_finish(build_child_keys, &child);
	return ok || (json_is_object(json) && build_fault_at(request, json, NULL));
}

static bool build_children(struct request *request, struct object *parent, json_t *children,
                           const char *key)
{
	if (!children)
		return true;
	json_t *names = json_object();
	bool ok = true;
	for (size_t i = 0; ok && i < json_array_size(children); i++)
		ok = build_child(request, parent, json_array_get(children, i), key, i, names);
	json_decref(names);
	return ok || build_fault_at(request, children, NULL);
}

struct object *build_typed_object(struct request *request, struct object *parent,
                                  const struct object_type *type, const char *name, json_t *json,
                                  const struct property *skip)
{
	struct object *object = NULL;
	if (request_may_keep(request, type->size))
		object = scene_add(request->server->scene, parent, type, name, &request->error);
	if (!object) {
		blame(request, parent, name);
		return NULL;
	}
	if (!build_set(request, object, json, skip))
		return NULL;
	if (object_is_own_effect(object))
		object = object_child(parent, name, strlen(name)); /* its text gave it a new type */
	bool ok = build_children(request, object, json_object_get(json, "children"), "children") &&
	          (build_animations(request, object, json) || blame_object(request, object));
	return ok ? object : NULL;
}

struct object *build_object(struct request *request, struct object *parent, const char *name,
                            json_t *json, const struct property *skip)
{
	const struct object_type *type =
		object_type_find(json_string_value(json_object_get(json, "type")), &request->error);
	if (type)
		return build_typed_object(request, parent, type, name, json, skip);
	build_fault_at(request, json, "type");
	blame(request, parent, name);
	return NULL;
}
