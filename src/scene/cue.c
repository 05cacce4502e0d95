#include "scene/cue.h"

#include "base/array.h"
#include "scene/camera.h"

struct first_value {
	const struct property *property;
	union value value;
};

struct cues {
	ARRAY(struct animation *) animations;
	ARRAY(struct first_value) first_values;
	bool played;
};

/* For a property that can tween, whose value owns at most a name. */
static union value copy_value(const struct property *property, union value value)
{
	if (property->type == PROPERTY_NUMBERS_OR_NAME && value.either.name)
		value.either.name = xstrdup(value.either.name);
	return value;
}

static void remember_value(struct object *object, const struct property *property)
{
	array_for_each(first, &object->cues->first_values)
		if (first->property == property)
			return;
	/* Not property_get, which would turn an unset value into the one that stands in for it. */
	union value value = property_initial(property);
	property_swap(property, object, &value);
	*array_push(&object->cues->first_values) =
		(struct first_value){ property, copy_value(property, value) };
	property_swap(property, object, &value);
}

void cue_add(struct animation *animation)
{
	struct object *object = animation->object;
	if (!object->cues)
		object->cues = xcalloc(1, sizeof(*object->cues));
	*array_push(&object->cues->animations) = animation;
	for (size_t i = 0; i < animation->count; i++) {
		const struct property *property = animation->strands[i].tween.property;
		const struct property *rival =
			property->unsets ? property_find_in(object->type->tables, property->unsets)
					 : NULL;
		remember_value(object, property);
		if (rival && property_can_tween(rival))
			remember_value(object, rival);
	}
	struct stage *stage = stage_of(object);
	stage->has_cues = stage->has_new_cues = true;
}

void cues_finish(struct object *object)
{
	struct cues *cues = object->cues;
	if (!cues)
		return;
	array_for_each(animation, &cues->animations)
		animation_destroy(*animation);
	array_for_each(first, &cues->first_values)
		value_finish(first->property, &first->value);
	array_finish(&cues->animations);
	array_finish(&cues->first_values);
	free(cues);
}

static void swap_values(struct object *object, struct first_value *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		property_swap(values[i].property, object, &values[i].value);
}

/* Like an animation, it leaves an object alone that would fail its check: `set` came between. */
static void rewind_object(struct object *object)
{
	size_t count = object->cues->first_values.count;
	struct first_value *values = xcalloc(count, sizeof(*values));
	for (size_t i = 0; i < count; i++) {
		values[i] = object->cues->first_values.items[i];
		values[i].value = copy_value(values[i].property, values[i].value);
		animations_stop(object, values[i].property);
	}
	swap_values(object, values, count);
	struct error unused;
	if (object->type->check && !object->type->check(object, &unused))
		swap_values(object, values, count);
	for (size_t i = 0; i < count; i++)
		value_finish(values[i].property, &values[i].value);
	free(values);
}

static struct animation *copy_animation(const struct animation *model)
{
	struct animation *animation = animation_create(model->object, model->count);
	animation->name = model->name ? xstrdup(model->name) : NULL;
	animation->timing = model->timing;
	animation->done = model->done;
	animation->data = model->data;
	for (size_t i = 0; i < model->count; i++)
		animation->strands[i].tween = model->strands[i].tween;
	return animation;
}

static void play_under(struct object *object, struct stage *stage, bool again)
{
	struct cues *cues = object->cues;
	if (cues && (again || !cues->played)) {
		if (cues->played)
			rewind_object(object);
		cues->played = true;
		array_for_each(model, &cues->animations)
			animation_queue(copy_animation(*model), stage);
	}
	list_for_each(struct object, effect, &object->effects, link)
		play_under(effect, stage, again);
	list_for_each(struct object, child, &object->children, link)
		play_under(child, stage, again);
}

static void play(struct stage *stage, bool again)
{
	play_under(&stage->object, stage, again);
	stage->has_new_cues = false;
	stage->changed = true;
	animations_run_due(stage);
	cameras_advance(stage, 0);
}

void cues_replay(struct stage *stage)
{
	play(stage, true);
}

bool cues_play_new(struct stage *stage)
{
	bool any = stage->has_new_cues;
	if (any)
		play(stage, false);
	return any;
}
