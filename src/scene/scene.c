#include "scene/scene.h"

#include <string.h>

#include "scene/camera.h"

/* A journal that one large request has grown is not worth keeping. */
#define KEPT_JOURNAL_ENTRIES 4096

struct journal_entry {
	enum {
		JOURNAL_SET,
		JOURNAL_ATTACH,
		JOURNAL_DETACH,
	} kind;
	struct object *object;
	struct stage *changed_stage; /* NULL if the picture stays the same */
	union {
		struct {
			const struct property *property;
			union value old;
		};
		struct {
			struct object *parent;
			struct list *place;
		};
	};
};

static const struct object_type root_type = {
	.name = "scene",
	.kind = OBJECT_ROOT,
	.child_kinds = 1U << OBJECT_STAGE,
	.size = sizeof(struct object),
};

void scene_init(struct scene *scene, int default_width, int default_height)
{
	while (MAX(default_width, default_height) > MAX_TEXTURE_SIZE) {
		default_width = (default_width + 1) / 2;
		default_height = (default_height + 1) / 2;
	}
	*scene = (struct scene){
		.root = object_create(&root_type, ""),
		.default_width = default_width,
		.default_height = default_height,
	};
}

void scene_finish(struct scene *scene)
{
	object_unref(scene->root);
	array_finish(&scene->journal);
}

struct object *scene_find(const struct scene *scene, const char *path, struct error *error)
{
	return object_find(scene->root, path, strlen(path), error);
}

static void attach(struct scene *scene, struct object *object, struct object *parent,
                   struct list *place)
{
	object_attach(object, parent, place);
	*array_push(&scene->journal) = (struct journal_entry){
		.kind = JOURNAL_ATTACH,
		.object = object,
		.changed_stage = stage_of(object),
	};
}

static void detach(struct scene *scene, struct object *object)
{
	*array_push(&scene->journal) = (struct journal_entry){
		.kind = JOURNAL_DETACH,
		.object = object,
		.changed_stage = stage_of(object),
		.parent = object->parent,
		.place = object->link.prev,
	};
	object_detach(object);
}

struct object *scene_add(struct scene *scene, struct object *parent, const struct object_type *type,
                         const char *name, struct error *error)
{
	if (!object_check_name(name, error) || !object_can_hold(parent, type, error))
		return NULL;
	if (parent->type == &stage_type && type->kind != OBJECT_CAMERA &&
	    strcmp(name, AUTOMATIC_CAMERA) == 0) {
		error_format(error, "the name \"%s\" is kept for the stage's camera", name);
		return NULL;
	}

	struct object *old = object_child(parent, name, strlen(name));
	struct list *place = old ? old->link.prev : parent->children.prev;
	if (old)
		detach(scene, old);
	struct object *object =
		type == &stage_type
			? &stage_create(name, scene->default_width, scene->default_height)->object
			: object_create(type, name);
	attach(scene, object, parent, place);
	return object;
}

void scene_set(struct scene *scene, struct object *object, const struct property *property,
               union value value)
{
	bool differs = property_swap(property, object, &value);
	*array_push(&scene->journal) = (struct journal_entry){
		.kind = JOURNAL_SET,
		.object = object,
		.changed_stage = differs ? stage_of(object) : NULL,
		.property = property,
		.old = value,
	};
}

static bool has_camera(const struct object *stage)
{
	list_for_each(struct object, child, &stage->children, link)
		if (child->type->kind == OBJECT_CAMERA)
			return true;
	return false;
}

void scene_remove(struct scene *scene, struct object *object)
{
	struct object *parent = object->parent;
	detach(scene, object);
	if (object->type->kind == OBJECT_CAMERA && !has_camera(parent))
		attach(scene, object_create(&camera2d_type, AUTOMATIC_CAMERA), parent,
		       &parent->children);
}

static void remove_owned_under(struct scene *scene, struct object *parent, uint64_t owner)
{
	list_for_each_safe(struct object, child, &parent->children, link) {
		if (child->owner == owner)
			scene_remove(scene, child);
		else
			remove_owned_under(scene, child, owner);
	}
}

void scene_remove_owned(struct scene *scene, uint64_t owner)
{
	remove_owned_under(scene, scene->root, owner);
}

static void clear_journal(struct scene *scene)
{
	scene->journal.count = 0;
	if (scene->journal.capacity > KEPT_JOURNAL_ENTRIES) {
		array_finish(&scene->journal);
		memset(&scene->journal, 0, sizeof(scene->journal));
	}
}

void scene_commit(struct scene *scene)
{
	array_for_each(entry, &scene->journal) {
		if (entry->changed_stage)
			entry->changed_stage->changed = true;
		if (entry->kind == JOURNAL_SET)
			value_finish(entry->property, &entry->old);
		else if (entry->kind == JOURNAL_DETACH)
			object_unref(entry->object);
	}
	clear_journal(scene);
}

static void undo(struct journal_entry *entry)
{
	switch (entry->kind) {
	case JOURNAL_SET:
		property_swap(entry->property, entry->object, &entry->old);
		value_finish(entry->property, &entry->old);
		break;
	case JOURNAL_ATTACH:
		object_detach(entry->object);
		object_unref(entry->object);
		break;
	case JOURNAL_DETACH:
		object_attach(entry->object, entry->parent, entry->place);
		break;
	}
}

void scene_roll_back(struct scene *scene)
{
	for (size_t i = scene->journal.count; i-- > 0;)
		undo(&scene->journal.items[i]);
	clear_journal(scene);
}
