#include "scene/animation/cue.h"

#include "base/array.h"
#include "scene/core/camera.h"

struct first_value {
	const struct property *property;
	union value value;
};

struct cues {
	struct resource resource;
	struct object *object;
	struct list link; /* in the stage's `new_cues`, until they are played */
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

static void destroy(struct resource *resource)
{
	struct cues *cues = (struct cues *)resource;
	list_remove(&cues->link);
	array_for_each(animation, &cues->animations)
		animation_destroy(*animation);
	array_for_each(first, &cues->first_values)
		value_finish(first->property, &first->value);
	array_finish(&cues->animations);
	array_finish(&cues->first_values);
	free(cues);
}

void cue_add(struct animation *animation)
{
	struct object *object = animation->object;
	struct stage *stage = stage_of(object);
	if (!stage->has_cues)
		list_init(&stage->new_cues);
	stage->has_cues = true;
	if (!object->cues) {
		object->cues = xcalloc(1, sizeof(*object->cues));
		object->cues->resource = (struct resource){ .references = 1, .destroy = destroy };
		object->cues->object = object;
		list_append(&stage->new_cues, &object->cues->link);
	}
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
}

static void swap_values(struct object *object, struct first_value *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		property_swap(values[i].property, object, &values[i].value);
}

/* Like an animation, it leaves an object alone that would fail its check: `set` came between. */
static void rewind_object(struct object *object, int64_t time)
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
	object_tell(object, (struct object_change){ .time = time });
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

static void play(struct cues *cues, struct stage *stage)
{
	if (cues->played)
		rewind_object(cues->object, stage->time);
	cues->played = true;
	list_remove(&cues->link);
	array_for_each(model, &cues->animations)
		animation_queue(copy_animation(*model), stage);
}

static void play_under(struct object *object, struct stage *stage)
{
	if (object->cues)
		play(object->cues, stage);
	list_for_each(struct object, effect, &object->effects, link)
		play_under(effect, stage);
	list_for_each(struct object, child, &object->children, link)
		play_under(child, stage);
}

static void settle(struct stage *stage)
{
	stage->revision++;
	animations_run_due(stage);
	cameras_advance(stage, 0);
}

void cues_replay(struct stage *stage)
{
	play_under(&stage->object, stage);
	settle(stage);
}

bool cues_play_new(struct stage *stage)
{
	if (!stage->has_cues || list_is_empty(&stage->new_cues))
		return false;
	list_for_each_safe(struct cues, cues, &stage->new_cues, link) {
		list_remove(&cues->link);
		if (stage_of(cues->object) == stage)
			play(cues, stage);
	}
	settle(stage);
	return true;
}
