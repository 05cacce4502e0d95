#include "scene/core/variables.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/alloc.h"
#include "scene/animation/timing.h"

struct variable *variable_create(const char *name, const char *value, bool is_number)
{
	size_t size = strlen(value) + 1;
	struct variable *variable = xcalloc(1, sizeof(*variable) + size);
	snprintf(variable->name, sizeof(variable->name), "%s", name);
	variable->is_number = is_number;
	memcpy(variable->value, value, size);
	return variable;
}

struct scene_root {
	struct object object;
	struct variables variables;
};

static void finish_root(struct object *root)
{
	struct variables *variables = variables_of(root);
	list_for_each_safe(struct variable, variable, &variables->all, link)
		free(variable);
	table_finish(&variables->by_name);
}

static const struct object_type root_type = {
	.name = "scene",
	.kind = OBJECT_ROOT,
	.child_kinds = 1U << OBJECT_STAGE,
	.size = sizeof(struct scene_root),
	.finish = finish_root,
};

struct object *scene_root_create(void)
{
	struct scene_root *root = object_create(&root_type, "");
	root->variables.version = 1;
	root->variables.time_expires = NEVER;
	list_init(&root->variables.all);
	return &root->object;
}

void variables_exchange(struct variables *variables, struct variable *removed,
                        struct variable *added, struct list *place)
{
	if (added) {
		list_insert_after(place, &added->link);
		table_put(&variables->by_name, added->name, added);
		variables->bytes += strlen(added->value);
	} else if (removed) {
		table_remove(&variables->by_name, removed->name);
	}
	if (removed) {
		list_remove(&removed->link);
		variables->bytes -= strlen(removed->value);
	}
	variables->version++;
}

static const char *look_up(const void *data, const char *name)
{
	const struct variables *variables = data;
	const struct variable *variable = variables ? table_get(&variables->by_name, name) : NULL;
	return variable ? variable->value : NULL;
}

char *variables_expand(const struct variables *variables, const char *template)
{
	struct template_time shown = {
		.now = variables && variables->now ? variables->now(variables->clock) : time(NULL),
		.expires = variables ? variables->time_expires : NEVER,
	};
	char *text = template_expand(template, look_up, variables, &shown);
	/* As a text's cache is, this is only a note of what has been worked out. */
	if (variables)
		((struct variables *)variables)->time_expires = shown.expires;
	return text;
}

struct variables *variables_of(const struct object *object)
{
	while (object->parent)
		object = object->parent;
	return object->type->kind == OBJECT_ROOT ? &((struct scene_root *)object)->variables : NULL;
}
