/* The methods for finding out what is going on. */
#include "base/loop.h"
#include "scene/core/node.h"
#include "server/method.h"
#include "server/value.h"

struct debug_params {
	bool overlay;
};

static const struct property debug_params[] = {
	{ FIELD(struct debug_params, overlay), .type = PROPERTY_BOOLEAN,
	  .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Show the frame rate and the counts of each frame; by default as it is" },
	{ 0 },
};

static bool run_debug(struct call *call, const void *data, json_t *json)
{
	const struct debug_params *params = data;
	struct screen *screen = call->transaction->screen;
	if (json_object_get(json, "overlay"))
		screen_set_overlay(screen, params->overlay);
	else
		call->result = json_pack("{sb}", "overlay", screen_stats(screen).has_overlay);
	return true;
}

const struct method debug_method = {
	.name = "debug",
	.help = "Switch the debug overlay, or ask whether it is on",
	.result = "`overlay`, if it was not given",
	.params = { debug_params, output_params },
	.params_size = sizeof(struct debug_params),
	.bindable = true,
	.run = run_debug,
};

struct tree_params {
	char *path;
};

static const struct property tree_params[] = {
	{ FIELD(struct tree_params, path), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "The object to start from; by default every stage" },
	{ 0 },
};

static bool is_showing(const struct object *stage, const struct server *server)
{
	screen_for_each(screen, server->screens)
		seen_for_each(i, screen_stack(screen))
			if (i >= screen_stack(screen)->top &&
			    &screen_stack(screen)->stages[i]->object == stage)
				return true;
	return false;
}

static json_t *list_branches(const struct object *object, const struct server *server);

/* Takes over `name`. */
static json_t *make_branch(const struct object *object, json_t *name, const struct server *server)
{
	loop_yield();
	json_t *branch = json_pack("{so ss}", "name", name, "type", object->type->name);
	if (object->type == &stage_type)
		json_object_set_new(branch, "showing", json_boolean(is_showing(object, server)));
	if (object->type->kind == OBJECT_NODE && !((const struct node *)object)->visible)
		json_object_set_new(branch, "visible", json_false());
	if (!list_is_empty(&object->children) || !list_is_empty(&object->effects))
		json_object_set_new(branch, "children", list_branches(object, server));
	return branch;
}

static json_t *list_branches(const struct object *object, const struct server *server)
{
	json_t *branches = json_array();
	list_for_each(struct object, child, &object->children, link)
		json_array_append_new(branches,
		                      make_branch(child, text_to_json(child->name), server));
	int index = 0;
	list_for_each(struct object, effect, &object->effects, link)
		json_array_append_new(
			branches, make_branch(effect, json_sprintf("effects/%d", index++), server));
	return branches;
}

static bool run_tree(struct call *call, const void *data, json_t *json)
{
	const char *path = ((const struct tree_params *)data)->path;
	const struct server *server = call->server;
	if (!path) {
		call->result =
			json_pack("{so}", "objects", list_branches(server->scene->root, server));
		return true;
	}
	const struct object *object = call_find(call, path);
	if (!object)
		return false;
	call->result =
		json_pack("{s[o]}", "objects", make_branch(object, text_to_json(path), server));
	return true;
}

const struct method tree_method = {
	.name = "tree",
	.help = "List the stages, or one object, with all that is in them",
	.result = "The `objects`, each with its `name`, `type`, and any `children`",
	.params = { tree_params },
	.params_size = sizeof(struct tree_params),
	.positional = { "path" },
	.run = run_tree,
};
