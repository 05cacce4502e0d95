/* The end of a request: its changes to the scene are checked, and then kept or undone. */
#include "scene/core/journal.h"

#include <string.h>

#include "scene/nodes/text.h"

/* A journal that one large request has grown is not worth keeping. */
#define KEPT_JOURNAL_ENTRIES 4096
#define STEPS_IN_YIELD 16

static void clear_journal(struct scene *scene)
{
	scene->journal.count = scene->seen.count = scene->work = 0;
	scene->journal_number++;
	scene->committed_nodes = scene->nodes;
	scene->must_not_look_back = false;
	if (scene->journal.capacity > KEPT_JOURNAL_ENTRIES) {
		array_finish(&scene->journal);
		memset(&scene->journal, 0, sizeof(scene->journal));
	}
}

/* Takes the change back, or makes it again. Nothing is freed. */
static void toggle(struct journal_entry *entry)
{
	struct object *object = entry->object;
	if (entry->kind == JOURNAL_SET) {
		property_swap(entry->property, object, &entry->old);
	} else if (entry->kind == JOURNAL_SET_CELL) {
		tile_edit_toggle(&entry->tile_edit);
	} else if (entry->kind == JOURNAL_VARIABLE) {
		struct variable *added = entry->added;
		variables_exchange(variables_of(object), added, entry->removed,
		                   entry->place_of_variable);
		entry->added = entry->removed;
		entry->removed = added;
	} else if (entry->kind == JOURNAL_ATTACH || entry->kind == JOURNAL_DETACH) {
		if (object->parent)
			object_detach(object);
		else
			object_attach(object, entry->parent, entry->place);
	}
}

void scene_look_back(struct scene *scene, void (*look)(void *data), void *data)
{
	if (scene->must_not_look_back)
		return;
	for (size_t i = scene->exposed.count; i > 0; i--)
		toggle(&scene->journal.items[scene->exposed.items[i - 1]]);
	look(data);
	array_for_each(index, &scene->exposed)
		toggle(&scene->journal.items[*index]);
}

static void pace(struct scene *scene)
{
	if (++scene->steps % STEPS_IN_YIELD == 0 && scene->hooks.yield)
		scene->hooks.yield();
}

bool scene_check_references(struct scene *scene, struct error *error)
{
	array_for_each(entry, &scene->journal) {
		if (entry->kind == JOURNAL_SET && (entry->property->flags & PROPERTY_REFERENCE) &&
		    !scene_check_reference(entry->object, entry->property, error))
			return false;
		pace(scene);
	}
	return true;
}

/* Animations learn of a request only now, so that rolling it back need not revive any. */
static void commit_to_animations(const struct journal_entry *entry)
{
	if (entry->kind == JOURNAL_SET) {
		animations_stop(entry->object, entry->property);
	} else if (entry->kind == JOURNAL_DETACH) {
		/* Nothing else reaches a stage that no screen holds, so that can wait. */
		if (entry->object->type->kind != OBJECT_STAGE || entry->object->references > 1)
			animations_stop_under(entry->object);
	} else if (entry->kind == JOURNAL_ANIMATE) {
		struct stage *stage = stage_of(entry->object);
		if (stage)
			animation_queue(entry->animation, stage);
		else
			animation_destroy(entry->animation);
	}
}

static void commit_to_object(const struct journal_entry *entry)
{
	struct object *object = entry->object;
	bool is_set = entry->kind == JOURNAL_SET;
	object->is_new = false;
	if (entry->kind == JOURNAL_BURST && stage_of(object))
		particles_spawn(object, entry->burst);
	bool is_told = object->type->changed && (is_set || entry->kind == JOURNAL_ATTACH);
	const struct stage *stage = is_told ? stage_of(object) : NULL;
	if (stage)
		object->type->changed(object, &(struct object_change){
						      .time = stage->time,
						      .property = is_set ? entry->property : NULL,
						      .old = &entry->old,
					      });
	object->replaces = NULL;
}

static void touch_users_of_variables(struct scene *scene)
{
	struct table changed = { 0 };
	array_for_each(index, &scene->exposed) {
		const struct journal_entry *entry = &scene->journal.items[*index];
		if (entry->kind != JOURNAL_VARIABLE)
			continue;
		struct variable *old = entry->removed, *new = entry->added,
				*either = new ? new : old;
		if (either && strcmp(old ? old->value : "", new ? new->value : "") != 0)
			table_put(&changed, either->name, either);
	}
	if (changed.count)
		list_for_each(struct object, stage, &scene->root->children, link)
			if (text_uses_variables(stage, &changed))
				scene_touch(scene, stage);
	table_finish(&changed);
}

/* Once for each run of changes to a stage. */
static void settle(const struct journal_entry *entry, struct stage **last)
{
	if (entry->changed_stage && entry->changed_stage != *last) {
		*last = entry->changed_stage;
		stage_settle(*last);
	}
}

static void commit_unseen(struct scene *scene)
{
	struct stage *last = NULL;
	array_for_each(entry, &scene->journal) {
		if (!entry->is_seen) {
			commit_to_animations(entry);
			commit_to_object(entry);
		}
		pace(scene);
	}
	array_for_each(entry, &scene->journal) {
		if (!entry->is_seen) {
			while (entry->changed_stage &&
			       animations_run_next_due(entry->changed_stage))
				pace(scene);
			settle(entry, &last);
		}
		pace(scene);
	}
}

/* In one piece, so that no frame shows a part of it. */
static void commit_seen(struct scene *scene)
{
	struct stage *last = NULL;
	array_for_each(index, &scene->seen) {
		const struct journal_entry *entry = &scene->journal.items[*index];
		commit_to_animations(entry);
		commit_to_object(entry);
		if (entry->kind == JOURNAL_ATTACH && entry->changed_stage)
			entry->changed_stage->additions++;
	}
	array_for_each(index, &scene->seen)
		settle(&scene->journal.items[*index], &last);
	scene->exposed.count = 0;
}

/* As object_unref, a step at a time. */
static void dismantle(struct scene *scene, struct object *object)
{
	if (object->references == 1) {
		list_for_each_safe(struct object, child, &object->children, link) {
			object_detach(child);
			dismantle(scene, child);
		}
	}
	animations_stop_under(object);
	object_unref(object);
	pace(scene);
}

void scene_commit(struct scene *scene)
{
	touch_users_of_variables(scene);
	commit_unseen(scene);
	commit_seen(scene);
	if (scene->journal.count && scene->hooks.committed)
		scene->hooks.committed(scene->hooks.data);
	array_for_each(entry, &scene->journal) {
		if (entry->kind == JOURNAL_SET)
			value_finish(entry->property, &entry->old);
		else if (entry->kind == JOURNAL_VARIABLE)
			free(entry->removed);
		else if (entry->kind == JOURNAL_DETACH)
			dismantle(scene, entry->object);
		pace(scene);
	}
	clear_journal(scene);
}

static void undo(struct journal_entry *entry)
{
	toggle(entry);
	if (entry->kind == JOURNAL_SET)
		value_finish(entry->property, &entry->old);
	else if (entry->kind == JOURNAL_SET_CELL)
		tile_edit_discard(&entry->tile_edit);
	else if (entry->kind == JOURNAL_ATTACH)
		object_unref(entry->object);
	else if (entry->kind == JOURNAL_ANIMATE)
		animation_destroy(entry->animation);
	else if (entry->kind == JOURNAL_VARIABLE)
		free(entry->removed);
}

void scene_roll_back_to(struct scene *scene, struct scene_mark mark)
{
	while (scene->journal.count > mark.entries) {
		struct journal_entry *entry = &scene->journal.items[--scene->journal.count];
		scene->seen.count -= entry->is_seen;
		scene->exposed.count -= entry->is_exposed;
		undo(entry);
		pace(scene);
	}
	scene->nodes = mark.nodes;
}

void scene_roll_back(struct scene *scene)
{
	scene_roll_back_to(scene, (struct scene_mark){ .nodes = scene->committed_nodes });
	clear_journal(scene);
}
