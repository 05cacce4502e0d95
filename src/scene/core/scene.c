#include "scene/core/scene.h"

#include <string.h>

#include "scene/core/camera.h"
#include "scene/core/group.h"
#include "scene/core/journal.h"
#include "scene/effects/effect.h"

#define MAX_STAGES 4096
#define MAX_NODES 200000

void scene_init(struct scene *scene, int default_width, int default_height)
{
	*scene = (struct scene){
		.root = scene_root_create(),
		.default_width = default_width,
		.default_height = default_height,
		.journal_number = 1,
	};
}

void scene_finish(struct scene *scene)
{
	if (scene->root)
		animations_stop_under(scene->root);
	object_unref(scene->root);
	array_finish(&scene->journal);
	array_finish(&scene->seen);
	array_finish(&scene->exposed);
}

struct object *scene_find(const struct scene *scene, const char *path, struct error *error)
{
	return object_find(scene->root, path, strlen(path), error);
}

static bool counts_as_node(const struct object_type *type)
{
	return type->kind == OBJECT_NODE || type->kind == OBJECT_EFFECT;
}

static size_t count_nodes(const struct object *object)
{
	size_t count = counts_as_node(object->type);
	list_for_each(struct object, effect, &object->effects, link)
		count++;
	list_for_each(struct object, child, &object->children, link)
		count += count_nodes(child);
	return count;
}

/*
 * A screen holds a reference to each stage that it shows. A frame may drop that in the middle of a
 * request, whose later changes must still be taken back and committed in order with the earlier.
 */
static bool may_be_seen(const struct scene *scene, struct stage *stage)
{
	if (!stage->object.is_new && stage->object.references > 1)
		stage->seen_in = scene->journal_number;
	return stage->seen_in == scene->journal_number;
}

/* The caller fills in the rest, before the next is made. */
static struct journal_entry *record(struct scene *scene, enum journal_kind kind,
                                    struct object *object)
{
	bool moves = kind == JOURNAL_ATTACH || kind == JOURNAL_DETACH;
	const struct object *target = moves ? object->parent : object;
	struct stage *stage = stage_of(object);
	bool is_seen = !stage || may_be_seen(scene, stage) || target == scene->root;
	bool is_exposed = is_seen && !target->is_new;
	if (is_seen)
		*array_push(&scene->seen) = scene->journal.count;
	if (is_exposed)
		*array_push(&scene->exposed) = scene->journal.count;

	struct journal_entry *entry = array_push(&scene->journal);
	*entry =
		(struct journal_entry){ kind, is_seen, is_exposed, object, .changed_stage = stage };
	if (moves) {
		entry->parent = object->parent;
		entry->place = object->link.prev;
	}
	return entry;
}

static void attach(struct scene *scene, struct object *object, struct object *parent,
                   struct list *place)
{
	object->is_new = true;
	object_attach(object, parent, place);
	scene->nodes += count_nodes(object);
	record(scene, JOURNAL_ATTACH, object);
}

static void detach(struct scene *scene, struct object *object)
{
	record(scene, JOURNAL_DETACH, object);
	object_detach(object);
	scene->nodes -= count_nodes(object);
}

static struct list *place_for_effect(struct object *parent, const char *name, struct error *error)
{
	int count = 0;
	list_for_each(struct object, effect, &parent->effects, link)
		count++;
	if (count == MAX_CHAIN_LENGTH)
		error_format(error, "a chain has at most %d effects", MAX_CHAIN_LENGTH);
	else if (object_effect_index(name, strlen(name)) != count)
		error_format(error, "the next effect here is called effects/%d", count);
	else
		return parent->effects.prev;
	return NULL;
}

static struct list *place_for(struct object *parent, const struct object_type *type,
                              const char *name, struct error *error)
{
	if (type->kind == OBJECT_EFFECT)
		return place_for_effect(parent, name, error);
	if (type->kind != OBJECT_CAMERA)
		return parent->children.prev;
	struct list *place = &parent->children;
	int count = 0;
	camera_for_each(camera, (struct stage *)parent) {
		place = &camera->object.link;
		count++;
	}
	if (count < MAX_CAMERAS)
		return place;
	error_format(error, "a stage has at most %d cameras", MAX_CAMERAS);
	return NULL;
}

static bool check_name_is_free(const struct object *parent, const struct object *old,
                               const struct object_type *type, const char *name,
                               struct error *error)
{
	if (type->kind != OBJECT_EFFECT && object_effect_index(name, strlen(name)) >= 0)
		return error_set(error, "a %s is not an effect", type->name);
	if (type->kind == OBJECT_EFFECT && parent->type->kind == OBJECT_NODE &&
	    ((const struct effect_type *)type)->shader.whole_output)
		return error_set(error,
		                 "%s is for the whole output: put it on the stage or a camera",
		                 type->name);
	if (parent->type->kind != OBJECT_ROOT && strcmp(name, "effects") == 0)
		return error_set(error, "the name \"effects\" is kept for the chain of effects");
	if (parent->type == &stage_type && type->kind != OBJECT_CAMERA &&
	    strcmp(name, AUTOMATIC_CAMERA) == 0)
		return error_set(error, "the name \"%s\" is kept for the stage's camera", name);
	return !old || old->type->kind == type->kind ||
	       error_set(error, "a %s cannot replace a %s", type->name, old->type->name);
}

/* For an object that replaces none. */
static bool has_room(const struct scene *scene, const struct object_type *type, struct error *error)
{
	if (type == &stage_type && scene->root->children_by_name.count >= MAX_STAGES)
		return error_set(error, "there may be at most %d stages; remove some", MAX_STAGES);
	return !counts_as_node(type) || scene->nodes < MAX_NODES ||
	       error_set(error, "all stages may have at most %d nodes and effects; remove some",
	                 MAX_NODES);
}

static struct object *create_stage(const struct scene *scene, const char *name)
{
	struct stage *stage = stage_create(&stage_type, name, 1, 1);
	stage->followed_width = stage->followed_height = 1;
	stage_follow_output(stage, scene->default_width, scene->default_height);
	return &stage->object;
}

struct object *scene_add(struct scene *scene, struct object *parent, const struct object_type *type,
                         const char *name, struct error *error)
{
	struct object *old = object_child(parent, name, strlen(name));
	if ((object_effect_index(name, strlen(name)) < 0 && !object_check_name(name, error)) ||
	    !object_can_hold(parent, type, error) ||
	    !check_name_is_free(parent, old, type, name, error) ||
	    (!old && !has_room(scene, type, error)))
		return NULL;
	struct list *place = old ? old->link.prev : place_for(parent, type, name, error);
	if (!place)
		return NULL;

	if (old)
		detach(scene, old);
	struct object *object =
		type == &stage_type ? create_stage(scene, name) : object_create(type, name);
	object->replaces =
		parent->replaces && !old ? object_child(parent->replaces, name, strlen(name)) : old;
	attach(scene, object, parent, place);
	return object;
}

/* An animation checks its steps beside the values that frames see, and not beside new ones. */
static bool may_clash_with_animation(const struct object *object, const struct property *property)
{
	return animations_interlock(object) && !property_find(node_properties, property->name);
}

void scene_set(struct scene *scene, struct object *object, const struct property *property,
               union value value)
{
	bool unsets = property->unsets && !value_is_unset(property, &value);
	bool differs = property_swap(property, object, &value);
	struct journal_entry *entry = record(scene, JOURNAL_SET, object);
	entry->property = property;
	entry->old = value;
	scene->must_not_look_back |=
		entry->is_exposed && may_clash_with_animation(object, property);
	/* Frames may yet move an animated value on before the commit. */
	if (!differs && !object->tracks)
		entry->changed_stage = NULL;
	if (unsets) {
		property = property_find_in(object->type->tables, property->unsets);
		scene_set(scene, object, property, property_initial(property));
	}
}

void scene_note_tile(struct scene *scene, struct object *object, const struct tile_edit *edit)
{
	record(scene, JOURNAL_SET_CELL, object)->tile_edit = *edit;
}

void scene_burst(struct scene *scene, struct object *particles)
{
	record(scene, JOURNAL_BURST, particles)->burst = particles_burst_of(particles);
}

void scene_animate(struct scene *scene, struct animation *animation)
{
	struct journal_entry *entry = record(scene, JOURNAL_ANIMATE, animation->object);
	entry->animation = animation;
	if (animation->timing.delay)
		entry->changed_stage = NULL;
}

void scene_set_variable(struct scene *scene, const char *name, struct variable *variable)
{
	struct variables *variables = variables_of(scene->root);
	struct variable *old = table_get(&variables->by_name, name);
	struct list *place = old ? old->link.prev : variables->all.prev;
	variables_exchange(variables, old, variable, place);
	struct journal_entry *entry = record(scene, JOURNAL_VARIABLE, scene->root);
	entry->removed = old;
	entry->added = variable;
	entry->place_of_variable = place;
}

void scene_touch(struct scene *scene, struct object *object)
{
	record(scene, JOURNAL_TOUCH, object);
}

void scene_remove_cameras(struct scene *scene, struct stage *stage)
{
	for (struct camera *camera; (camera = camera_next(stage, NULL));)
		detach(scene, &camera->object);
}

void scene_choose_camera(struct scene *scene, struct stage *stage)
{
	int class =
		stage->camera_class < 0 ? (int)scene->default_camera_class : stage->camera_class;
	const struct object_type *type =
		class == CAMERA_3D ? &camera3d_type.base : &camera2d_type.base;
	struct camera *first = camera_next(stage, NULL);
	if (first && (!first->automatic || first->object.type == type))
		return;
	if (first)
		detach(scene, &first->object);
	struct camera *camera = object_create(type, AUTOMATIC_CAMERA);
	attach(scene, &camera->object, &stage->object, &stage->object.children);
	camera_make_automatic(camera);
}

void scene_remove(struct scene *scene, struct object *object)
{
	struct object *parent = object->parent;
	detach(scene, object);
	if (object->type->kind == OBJECT_CAMERA)
		scene_choose_camera(scene, (struct stage *)parent);
}

static void remove_owned_under(struct scene *scene, struct object *parent, uint64_t owner)
{
	list_for_each_safe(struct object, child, &parent->children, link) {
		if (child->owner == owner)
			scene_remove(scene, child);
		else
			remove_owned_under(scene, child, owner);
	}
	list_for_each_safe(struct object, effect, &parent->effects, link)
		if (effect->owner == owner)
			scene_remove(scene, effect);
}

void scene_remove_owned(struct scene *scene, uint64_t owner)
{
	remove_owned_under(scene, scene->root, owner);
}

bool scene_check_reference(struct object *object, const struct property *property,
                           struct error *error)
{
	union value value = property_get(property, object);
	const char *path = property->type == PROPERTY_STRING ? value.string : value.either.name;
	const struct stage *stage = stage_of(object);
	if (!path || !stage)
		return true;
	const struct object *target = stage_find_near(object, path, error);
	if (target && target->type->kind != OBJECT_NODE)
		error_format(error, "a %s is not a node", target->type->name);
	else if (target && (object->type != &group_type.base ||
	                    group_check_mask((const struct group *)object, error)))
		return true;
	char *where = object_path(object);
	error_add_context(error, "%s: \"%s\" %s", where, property->name, path);
	free(where);
	return false;
}
