#include "scene/core/object.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"

#define EFFECTS_PREFIX "effects/"
/* Among more siblings, looking for a near miss would make a refusal slow. */
#define MAX_SUGGESTED_AMONG 2000

void *object_create(const struct object_type *type, const char *name)
{
	struct object *object = xcalloc(1, type->size);
	object->type = type;
	resource_ref(type->resource);
	object->name = xstrdup(name);
	object->references = 1;
	list_init(&object->link);
	list_init(&object->children);
	list_init(&object->effects);
	for (const struct property *const *table = type->tables; *table; table++)
		properties_init(*table, object);
	return object;
}

void *object_ref(struct object *object)
{
	if (object)
		object->references++;
	return object;
}

static void release_all(struct list *children)
{
	list_for_each_safe(struct object, child, children, link) {
		object_detach(child);
		object_unref(child);
	}
}

void object_unref(struct object *object)
{
	if (!object || --object->references > 0)
		return;
	release_all(&object->children);
	release_all(&object->effects);
	table_finish(&object->children_by_name);
	if (object->type->finish)
		object->type->finish(object);
	for (const struct property *const *table = object->type->tables; *table; table++)
		properties_finish(*table, object);
	resource_unref((struct resource *)object->autoplay);
	/* Last, since a shader's type holds the properties that all the above refer to. */
	resource_unref(object->type->resource);
	free(object->name);
	free(object);
}

void object_attach(struct object *child, struct object *parent, struct list *place)
{
	child->parent = parent;
	list_insert_after(place, &child->link);
	if (child->type->kind != OBJECT_EFFECT)
		table_put(&parent->children_by_name, child->name, child);
}

void object_detach(struct object *child)
{
	if (child->type->kind != OBJECT_EFFECT)
		table_remove(&child->parent->children_by_name, child->name);
	list_remove(&child->link);
	child->parent = NULL;
}

void *object_add(struct object *parent, const struct object_type *type, const char *name)
{
	char number[24];
	snprintf(number, sizeof(number), "%zu", parent->children_by_name.count);
	struct object *child = object_create(type, name ? name : number);
	object_attach(child, parent, parent->children.prev);
	return child;
}

int object_effect_index(const char *name, size_t length)
{
	size_t prefix = strlen(EFFECTS_PREFIX);
	if (length <= prefix || length > prefix + 4 || strncmp(name, EFFECTS_PREFIX, prefix) != 0 ||
	    prefix + strspn(name + prefix, "0123456789") != length)
		return -1;
	return (int)strtol(name + prefix, NULL, 10);
}

const char *object_path_last(const char *path)
{
	const char *slash = strrchr(path, '/');
	if (!slash)
		return path;
	const char *before = memrchr(path, '/', (size_t)(slash - path));
	return before && object_effect_index(before + 1, strlen(before + 1)) >= 0 ? before + 1
	                                                                          : slash + 1;
}

struct object *object_child(const struct object *parent, const char *name, size_t length)
{
	int index = object_effect_index(name, length);
	if (index >= 0)
		list_for_each(struct object, effect, &parent->effects, link)
			if (index-- == 0)
				return effect;

	char key[MAX_NAME_LENGTH + 1];
	if (length > MAX_NAME_LENGTH)
		return NULL;
	*(char *)mempcpy(key, name, length) = '\0';
	return table_get(&parent->children_by_name, key);
}

static void explain_missing(const struct object *parent, const char *name, size_t length,
                            struct error *error)
{
	char *typed = xasprintf("%.*s", (int)length, name);
	if (parent->type->kind == OBJECT_ROOT)
		error_format(error, "no stage \"%s\"", typed);
	else
		error_format(error, "no \"%s\" in the %s \"%s\"", typed, parent->type->name,
		             parent->name);

	struct suggestion suggestion = { .typed = typed };
	if (parent->children_by_name.count <= MAX_SUGGESTED_AMONG)
		list_for_each(struct object, child, &parent->children, link)
			suggestion_offer(&suggestion, child->name);
	suggestion_append(&suggestion, error);
	free(typed);
}

struct object *object_find(const struct object *from, const char *path, size_t length,
                           struct error *error)
{
	bool is_effect = from->type->kind != OBJECT_ROOT && object_effect_index(path, length) >= 0;
	const char *slash = is_effect ? NULL : memchr(path, '/', length);
	size_t name_length = slash ? (size_t)(slash - path) : length;
	struct object *child = object_child(from, path, name_length);
	if (!child && error)
		explain_missing(from, path, name_length, error);
	return child && slash ? object_find(child, slash + 1, length - name_length - 1, error)
	                      : child;
}

bool object_check_name(const char *name, struct error *error)
{
	if (!*name)
		return error_set(error, "a name cannot be empty");
	if (strlen(name) > MAX_NAME_LENGTH)
		return error_set(error, "a name has at most %d bytes", MAX_NAME_LENGTH);
	if (strchr(name, '/'))
		return error_set(error, "a name cannot hold \"/\"");
	return true;
}

bool object_can_hold(const struct object *parent, const struct object_type *type,
                     struct error *error)
{
	if (!(parent->type->child_kinds & 1U << type->kind)) {
		if (parent->type->kind == OBJECT_ROOT)
			return error_set(error, "a %s needs a stage: give a path like STAGE/NAME",
			                 type->name);
		return error_set(error, "a %s cannot hold a %s", parent->type->name, type->name);
	}

	int level = 0;
	for (; parent->parent; parent = parent->parent)
		level++;
	return level <= MAX_NESTING || type->kind == OBJECT_EFFECT ||
	       error_set(error, "objects nest at most %d deep", MAX_NESTING);
}

char *object_path(const struct object *object)
{
	if (!object->parent || object->parent->type->kind == OBJECT_ROOT)
		return xstrdup(object->name);
	char *parent = object_path(object->parent);
	int index = 0;
	if (object->type->kind == OBJECT_EFFECT)
		for (const struct list *link = object->link.prev; link != &object->parent->effects;
		     link = link->prev)
			index++;
	char *path = object->type->kind == OBJECT_EFFECT
	                     ? xasprintf("%s/" EFFECTS_PREFIX "%d", parent, index)
	                     : xasprintf("%s/%s", parent, object->name);
	free(parent);
	return path;
}
