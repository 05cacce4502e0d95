/* The end of a request: its changes to the scene are checked, and then kept or undone. */
#include "scene/core/journal.h"

#include <string.h>

#include "scene/nodes/text.h"

/* A journal that one large request has grown is not worth keeping. */
#define KEPT_JOURNAL_ENTRIES 4096

static void clear_journal(struct scene *scene)
{
	scene->journal.count = scene->work = 0;
	scene->committed_nodes = scene->nodes;
	if (scene->journal.capacity > KEPT_JOURNAL_ENTRIES) {
		array_finish(&scene->journal);
		memset(&scene->journal, 0, sizeof(scene->journal));
	}
}

bool scene_check_references(const struct scene *scene, struct error *error)
{
	array_for_each(entry, &scene->journal)
		if (entry->kind == JOURNAL_SET && (entry->property->flags & PROPERTY_REFERENCE) &&
		    !scene_check_reference(entry->object, entry->property, error))
			return false;
	return true;
}

/* Once for each run of changes to a stage. */
static void settle_stages(struct scene *scene)
{
	struct stage *last = NULL;
	array_for_each(entry, &scene->journal) {
		if (entry->changed_stage && entry->changed_stage != last) {
			last = entry->changed_stage;
			stage_settle(last);
		}
	}
}

/* Animations learn of a request only now, so that rolling it back need not revive any. */
static void commit_to_animations(const struct journal_entry *entry)
{
	if (entry->kind == JOURNAL_SET) {
		animations_stop(entry->object, entry->property);
	} else if (entry->kind == JOURNAL_DETACH) {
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
	if (entry->kind == JOURNAL_BURST && stage_of(object))
		particles_spawn(object, entry->burst);
	if (!object->type->changed || !(is_set || entry->kind == JOURNAL_ATTACH))
		return;
	const struct stage *stage = stage_of(object);
	if (stage)
		object->type->changed(object, &(struct object_change){
						      .time = stage->time,
						      .property = is_set ? entry->property : NULL,
						      .old = &entry->old,
					      });
}

static void touch_users_of_variables(struct scene *scene)
{
	struct table changed = { 0 };
	array_for_each(entry, &scene->journal) {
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

void scene_commit(struct scene *scene)
{
	touch_users_of_variables(scene);
	array_for_each(entry, &scene->journal) {
		commit_to_animations(entry);
		commit_to_object(entry);
	}
	settle_stages(scene);
	array_for_each(entry, &scene->journal) {
		if (entry->kind == JOURNAL_SET)
			value_finish(entry->property, &entry->old);
		else if (entry->kind == JOURNAL_VARIABLE)
			free(entry->removed);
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
	case JOURNAL_SET_CELL:
		tile_edit_undo(&entry->tile_edit);
		break;
	case JOURNAL_ATTACH:
		object_detach(entry->object);
		object_unref(entry->object);
		break;
	case JOURNAL_DETACH:
		object_attach(entry->object, entry->parent, entry->place);
		break;
	case JOURNAL_ANIMATE:
		animation_destroy(entry->animation);
		break;
	case JOURNAL_VARIABLE:
		variables_exchange(variables_of(entry->object), entry->added, entry->removed,
		                   entry->place_of_removed);
		free(entry->added);
		break;
	case JOURNAL_BURST:
	case JOURNAL_TOUCH:
		break;
	}
}

void scene_roll_back_to(struct scene *scene, struct scene_mark mark)
{
	while (scene->journal.count > mark.entries)
		undo(&scene->journal.items[--scene->journal.count]);
	scene->nodes = mark.nodes;
}

void scene_roll_back(struct scene *scene)
{
	scene_roll_back_to(scene, (struct scene_mark){ .nodes = scene->committed_nodes });
	clear_journal(scene);
}
