#include "scene/animation/autoplay.h"

#include "base/array.h"

struct first_value {
	const struct property *property;
	union value value;
};

struct autoplay {
	struct resource resource;
	struct object *object;
	struct list link; /* in the stage's `new_autoplays`, until they are played */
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
	array_for_each(first, &object->autoplay->first_values)
		if (first->property == property)
			return;
	/* Not property_get, which would turn an unset value into the one that stands in for it. */
	union value value = copy_value(property, property_read(property, object));
	*array_push(&object->autoplay->first_values) = (struct first_value){ property, value };
}

static void destroy(struct resource *resource)
{
	struct autoplay *autoplay = (struct autoplay *)resource;
	list_remove(&autoplay->link);
	array_for_each(animation, &autoplay->animations)
		animation_destroy(*animation);
	array_for_each(first, &autoplay->first_values)
		value_finish(first->property, &first->value);
	array_finish(&autoplay->animations);
	array_finish(&autoplay->first_values);
	free(autoplay);
}

void autoplay_add(struct animation *animation)
{
	struct object *object = animation->object;
	struct stage *stage = stage_of(object);
	if (!stage->has_autoplay)
		list_init(&stage->new_autoplays);
	stage->has_autoplay = true;
	if (!object->autoplay) {
		object->autoplay = xcalloc(1, sizeof(*object->autoplay));
		object->autoplay->resource =
			(struct resource){ .references = 1, .destroy = destroy };
		object->autoplay->object = object;
		list_append(&stage->new_autoplays, &object->autoplay->link);
	}
	*array_push(&object->autoplay->animations) = animation;
	for (size_t i = 0; i < animation->count; i++) {
		const struct property *property = animation->channels[i].tween.property;
		const struct property *rival =
			property->unsets ? property_find_in(object->type->tables, property->unsets)
					 : NULL;
		remember_value(object, property);
		if (rival && property_can_tween(rival))
			remember_value(object, rival);
	}
}

/* Like an animation, it leaves an object alone that would fail its check: `set` came between. */
static bool rewind_values(struct object *object, size_t index)
{
	if (index == object->autoplay->first_values.count)
		return object_check(object, &(struct error){ 0 });
	const struct first_value *first = &object->autoplay->first_values.items[index];
	union value value = copy_value(first->property, first->value);
	animations_stop(object, first->property);
	property_swap(first->property, object, &value);
	bool ok = rewind_values(object, index + 1);
	if (!ok)
		property_swap(first->property, object, &value);
	value_finish(first->property, &value);
	return ok;
}

static struct animation *copy_animation(const struct animation *model, struct object *object)
{
	struct animation *animation = animation_create(object, model->count);
	animation->name = model->name ? xstrdup(model->name) : NULL;
	animation->timing = model->timing;
	animation->done = model->done;
	animation->data = model->data;
	for (size_t i = 0; i < model->count; i++)
		animation->channels[i].tween = model->channels[i].tween;
	return animation;
}

static const struct property *counterpart(const struct object *heir, const struct property *old)
{
	const struct property *property = property_find_in(heir->type->tables, old->name);
	return property && property->type == old->type && property->count == old->count ? property
	                                                                                : NULL;
}

void autoplay_inherit(struct object *heir, const struct object *old)
{
	if (!old->autoplay)
		return;
	array_for_each(model, &old->autoplay->animations) {
		struct animation *animation = copy_animation(*model, heir);
		bool applies = true;
		for (size_t i = 0; i < animation->count; i++) {
			struct tween *tween = &animation->channels[i].tween;
			tween->property = counterpart(heir, tween->property);
			applies &= tween->property != NULL;
		}
		(applies ? autoplay_add : animation_destroy)(animation);
	}
	if (!heir->autoplay)
		return;
	array_for_each(first, &heir->autoplay->first_values)
		array_for_each(older, &old->autoplay->first_values)
			if (counterpart(heir, older->property) == first->property)
				first->value = older->value;
	heir->autoplay->played = true; /* so that it starts from those */
}

static void play(struct autoplay *autoplay, struct stage *stage)
{
	if (autoplay->played) {
		rewind_values(autoplay->object, 0);
		object_tell(autoplay->object, (struct object_change){ .time = stage->time });
	}
	autoplay->played = true;
	list_remove(&autoplay->link);
	array_for_each(model, &autoplay->animations)
		animation_queue(copy_animation(*model, autoplay->object), stage);
}

static void play_under(struct object *object, struct stage *stage)
{
	if (object->autoplay)
		play(object->autoplay, stage);
	list_for_each(struct object, effect, &object->effects, link)
		play_under(effect, stage);
	list_for_each(struct object, child, &object->children, link)
		play_under(child, stage);
}

void autoplay_restart(struct stage *stage)
{
	play_under(&stage->object, stage);
	stage_settle(stage);
}

bool autoplay_start_new(struct stage *stage)
{
	if (!stage->has_autoplay || list_is_empty(&stage->new_autoplays))
		return false;
	list_for_each_safe(struct autoplay, autoplay, &stage->new_autoplays, link) {
		list_remove(&autoplay->link);
		if (stage_of(autoplay->object) == stage)
			play(autoplay, stage);
	}
	stage_settle(stage);
	return true;
}
