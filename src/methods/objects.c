/* The methods that make, change and read objects. */
#include <string.h>

#include "base/loop.h"
#include "builder/animation.h"
#include "builder/builder.h"
#include "builder/maps.h"
#include "builder/uniforms.h"
#include "scene/core/camera.h"
#include "scene/nodes/text.h"
#include "server/request.h"
#include "server/session.h"
#include "server/value.h"
#include "state/state.h"

struct path_params {
	char *path;
};

static const struct property path_params[] = {
	{ FIELD(struct path_params, path), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "The object: STAGE, STAGE/NODE or STAGE/GROUP/NODE" },
	{ 0 },
};

struct add_params {
	char *path, *type;
	json_t *children, *animations;
	bool owned;
};

static const struct property add_params[] = {
	{ FIELD(struct add_params, path), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "Where it goes: STAGE, STAGE/NODE or STAGE/GROUP/NODE" },
	{ FIELD(struct add_params, type), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "The type of object" },
	{ FIELD(struct add_params, children), .type = PROPERTY_LIST,
	  .help = "Objects to put in it, each with a name, a type, properties and children" },
	{ ANIMATIONS_KEY(struct add_params) },
	{ FIELD(struct add_params, owned), .type = PROPERTY_BOOLEAN,
	  .help = "Remove it when this connection ends" },
	{ 0 },
};

static bool run_add(struct call *call, const void *data, json_t *json)
{
	const struct add_params *params = data;
	struct object *parent = call->server->scene->root;
	const char *name = object_path_last(params->path);
	if (name != params->path)
		parent = transaction_find(call->transaction, params->path,
		                          (size_t)(name - params->path) - 1);
	if (!parent)
		return error_prefix(call->error, "%s", params->path);

	struct object *object = build_object(call->transaction, parent, name, json, add_params);
	if (object && params->owned) {
		object->owner = call->request->session->serial;
		call->request->session->owns_objects = true;
	}
	return object;
}

const struct method add_method = {
	.name = "add",
	.help = "Make an object, replacing any that is at its path",
	.params = { add_params },
	.params_size = sizeof(struct add_params),
	.positional = { "path", "type" },
	.takes_properties = true,
	.batchable = true,
	.run = run_add,
};

static bool run_set(struct call *call, const void *data, json_t *json)
{
	const struct path_params *params = data;
	struct object *object = call_find(call, params->path);
	return object && build_set(call->transaction, object, json, path_params);
}

const struct method set_method = {
	.name = "set",
	.help = "Change an object's properties",
	.params = { path_params },
	.params_size = sizeof(struct path_params),
	.positional = { "path" },
	.takes_properties = true,
	.batchable = true,
	.run = run_set,
};

static json_t *name_and_type(const struct object *object)
{
	return json_pack("{ss ss}", "name", object->name, "type", object->type->name);
}

static json_t *list_children(const struct object *object)
{
	json_t *children = json_array();
	list_for_each(struct object, child, &object->children, link) {
		json_array_append_new(children, name_and_type(child));
		loop_yield();
	}
	return children;
}

static json_t *list_own_cameras(const struct stage *stage)
{
	json_t *cameras = json_array();
	camera_for_each(camera, stage)
		if (!camera->automatic)
			json_array_append_new(cameras, name_and_type(&camera->object));
	return cameras;
}

static json_t *object_to_json(const struct object *object);

static json_t *list_effects(const struct object *object)
{
	json_t *effects = json_array();
	list_for_each(struct object, effect, &object->effects, link) {
		json_t *json = object_to_json(effect);
		/* So that a copy of the chain goes on working out its own. */
		if (isnan(((const struct effect *)effect)->padding))
			json_object_set_new(json, "padding", json_null());
		json_array_append_new(effects, json);
	}
	return effects;
}

static json_t *object_to_json(const struct object *object)
{
	json_t *json = json_pack("{ss}", "type", object->type->name);
	bool has_uniforms = object_is_shader(object); /* in its first table */
	for (const struct property *const *table = object->type->tables + has_uniforms; *table;
	     table++) {
		property_for_each(property, *table) {
			while (text_pause_for(object, property))
				loop_yield();
			union value value = property_get(property, object);
			json_object_set_new(json, property->name, value_to_json(property, &value));
		}
	}
	map_report(object, json);
	if (has_uniforms)
		uniforms_report(object, json);
	if (json_object_get(json, "cameras"))
		json_object_set_new(json, "cameras",
		                    list_own_cameras((const struct stage *)object));
	if (json_object_get(json, "effects"))
		json_object_set_new(json, "effects", list_effects(object));
	if (object->type->child_kinds & 1U << OBJECT_NODE)
		json_object_set_new(json, "children", list_children(object));
	return json;
}

static bool run_get(struct call *call, const void *data, json_t *json)
{
	const struct path_params *params = data;
	const struct object *object = call_find(call, params->path);
	if (object)
		call->result = object_to_json(object);
	return object;
}

const struct method get_method = {
	.name = "get",
	.help = "Read an object's type, its properties and the names of its children",
	.result = "The `type`, every property, and the `name` and `type` of its `children`",
	.params = { path_params },
	.params_size = sizeof(struct path_params),
	.positional = { "path" },
	.run = run_get,
};

static bool run_remove(struct call *call, const void *data, json_t *json)
{
	const struct path_params *params = data;
	struct object *object = call_find(call, params->path);
	if (object)
		scene_remove(call->server->scene, object);
	if (object && object->type == &stage_type)
		state_survey_soon(call->server->state);
	return object;
}

const struct method remove_method = {
	.name = "remove",
	.help = "Remove an object and all that is in it",
	.params = { path_params },
	.params_size = sizeof(struct path_params),
	.positional = { "path" },
	.batchable = true,
	.run = run_remove,
};
