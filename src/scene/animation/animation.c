#include "scene/animation/animation.h"

#include "base/ease.h"
#include "scene/core/camera.h"
#include "scene/nodes/trail.h"

#define MAX_STRANDS 250000

static size_t all_channels;

/* All that animates one property of one object. It lasts until the object is removed. */
struct track {
	struct track *next;
	const struct property *property;
	struct channel *running;
	struct list queue;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared, not evaluated. */
#define channel_for_each(item, animation) \
	for (struct channel *item = (animation)->channels; \
	     item < (animation)->channels + (animation)->count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

bool animations_have_room(size_t count, struct error *error)
{
	return all_channels + count <= MAX_STRANDS ||
	       error_set(error, "at most %d animations of a property may run or wait at once",
	                 MAX_STRANDS);
}

struct animation *animation_create(struct object *object, size_t count)
{
	struct animation *animation =
		xcalloc(1, sizeof(*animation) + count * sizeof(struct channel));
	all_channels += count;
	animation->object = object;
	animation->live = animation->count = count;
	channel_for_each(channel, animation) {
		channel->animation = animation;
		list_init(&channel->link);
	}
	return animation;
}

void animation_destroy(struct animation *animation)
{
	if (!animation)
		return;
	all_channels -= animation->count;
	free(animation->name);
	free(animation);
}

/*
 * The check is of all the channels together. Each level of the recursion keeps one old value, so
 * that they can be put back with nothing allocated.
 */
static bool try_end(struct animation *animation, size_t index, double share, struct error *error)
{
	if (index == animation->count)
		return object_check(animation->object, error);
	const struct tween *tween = &animation->channels[index].tween;
	if (share == 0 && !tween->has_from)
		return try_end(animation, index + 1, share, error);

	union value value = tween_value(tween, share);
	property_swap(tween->property, animation->object, &value);
	bool ok = try_end(animation, index + 1, share, error);
	property_swap(tween->property, animation->object, &value);
	return ok;
}

bool animation_check(struct animation *animation, struct error *error)
{
	return (try_end(animation, 0, 1, error) || error_prefix(error, "to")) &&
	       (try_end(animation, 0, 0, error) || error_prefix(error, "from"));
}

/* Whether a node that is not visible may still change what shows. */
static bool may_be_watched(const struct stage *stage)
{
	return cameras_may_watch(stage) || stage_lists_any(&stage->masked) ||
	       stage_lists_any(&stage->trails);
}

static bool is_unseen(const struct animation *animation)
{
	for (const struct object *object = animation->object; object; object = object->parent)
		if (object->type->kind == OBJECT_NODE && !((const struct node *)object)->visible)
			return !may_be_watched(animation->stage);
	return false;
}

/* As try_end, but keeps the values unless the object would fail its check with them. */
static bool write_values(struct animation *animation, size_t index, double share)
{
	if (index == animation->count) {
		struct error unused;
		return object_check(animation->object, &unused);
	}
	const struct channel *channel = &animation->channels[index];
	if (!channel->track)
		return write_values(animation, index + 1, share);

	const struct property *property = channel->tween.property;
	union value value = tween_value(&channel->tween, share);
	bool differs = property_swap(property, animation->object, &value);
	bool ok = write_values(animation, index + 1, share);
	if (!ok)
		property_swap(property, animation->object, &value);
	else if (differs && !is_unseen(animation))
		animation->stage->revision++;
	value_finish(property, &value);
	return ok;
}

static void apply(struct animation *animation, int64_t time)
{
	write_values(animation, 0, timing_share(&animation->timing, time - animation->began));
	struct object_change change = { .time = time, .gradual = time > animation->began };
	object_tell(animation->object, change);
}

static void leave_track(struct channel *channel)
{
	if (channel->track && channel->track->running == channel)
		channel->track->running = NULL;
	list_remove(&channel->link);
	channel->track = NULL;
}

static void retire(struct animation *animation)
{
	struct timeline *timeline = &animation->stage->timeline;
	channel_for_each(channel, animation)
		leave_track(channel);
	heap_remove(animation->running ? &timeline->running : &timeline->waiting, &animation->node);
	animation_destroy(animation);
	if (!timeline->waiting.nodes.count && !timeline->running.nodes.count) {
		heap_finish(&timeline->waiting);
		heap_finish(&timeline->running);
	}
}

static void stop_channel(struct channel *channel)
{
	leave_track(channel);
	if (--channel->animation->live == 0)
		retire(channel->animation);
}

static void clear_track(struct track *track)
{
	if (track->running)
		stop_channel(track->running);
	list_for_each_safe(struct channel, channel, &track->queue, link)
		stop_channel(channel);
}

static struct track *find_track(const struct object *object, const struct property *property)
{
	struct track *track = object->tracks;
	while (track && track->property != property)
		track = track->next;
	return track;
}

static struct track *need_track(struct object *object, const struct property *property)
{
	struct track *track = find_track(object, property);
	if (!track) {
		track = xcalloc(1, sizeof(*track));
		track->property = property;
		list_init(&track->queue);
		track->next = object->tracks;
		object->tracks = track;
	}
	return track;
}

bool animations_interlock(const struct object *object)
{
	for (const struct track *track = object->tracks; track; track = track->next)
		if ((track->property->flags & PROPERTY_INTERLOCKS) &&
		    (track->running || !list_is_empty(&track->queue)))
			return true;
	return false;
}

void animations_stop(struct object *object, const struct property *property)
{
	struct track *track = find_track(object, property);
	if (track)
		clear_track(track);
}

void animations_stop_under(struct object *object)
{
	while (object->tracks) {
		struct track *track = object->tracks;
		clear_track(track);
		object->tracks = track->next;
		free(track);
	}
	list_for_each(struct object, effect, &object->effects, link)
		animations_stop_under(effect);
	list_for_each(struct object, child, &object->children, link)
		animations_stop_under(child);
}

void animation_queue(struct animation *animation, struct stage *stage)
{
	channel_for_each(channel, animation) {
		channel->track = need_track(animation->object, channel->tween.property);
		if (animation->timing.delay == 0)
			clear_track(channel->track);
		list_append(&channel->track->queue, &channel->link);
	}

	struct timeline *timeline = &stage->timeline;
	animation->stage = stage;
	animation->node.key = stage->time + animation->timing.delay;
	animation->node.order = ++timeline->last_order;
	heap_add(&timeline->waiting, &animation->node);
	/* So that the frame in which it begins need not allocate. */
	array_reserve(&timeline->running.nodes,
	              timeline->running.nodes.count + timeline->waiting.nodes.count);
}

static void take_over(struct track *track, int64_t time)
{
	if (!track || !track->running)
		return;
	apply(track->running->animation, time);
	stop_channel(track->running);
}

/* As `set` does, a property makes the one give way that would override it. */
static void unset_rival(struct animation *animation, const struct property *property)
{
	struct object *object = animation->object;
	const struct property *rival = property_find_in(object->type->tables, property->unsets);
	struct track *track = find_track(object, rival);
	if (track && track->running && track->running->animation == animation)
		return;
	take_over(track, animation->began);
	union value value = property_initial(rival);
	animation->stage->revision += property_swap(rival, object, &value);
	write_values(animation, 0, timing_share(&animation->timing, 0)); /* for `changed` to see */
	struct object_change change = { .time = animation->began,
		                        .property = rival,
		                        .old = &value };
	object_tell(object, change);
	value_finish(rival, &value);
}

/* A damped camera would take the whole sleep before a jump as time to catch up in. */
static bool moves_in_jumps(const struct animation *animation)
{
	return animation->timing.easing == EASE_STEP && !cameras_may_trail(animation->stage);
}

static void begin(struct animation *animation)
{
	struct timeline *timeline = &animation->stage->timeline;
	heap_remove(&timeline->waiting, &animation->node);
	animation->running = true;
	animation->began = animation->node.key;
	animation->node.key = timing_end(&animation->timing, animation->began);
	heap_add(&timeline->running, &animation->node);

	channel_for_each(channel, animation) {
		if (!channel->track)
			continue;
		take_over(channel->track, animation->began);
		list_remove(&channel->link);
		channel->track->running = channel;
		tween_begin(&channel->tween, animation->object);
	}
	channel_for_each(channel, animation)
		if (channel->track && channel->tween.property->unsets)
			unset_rival(animation, channel->tween.property);
	apply(animation, animation->began);
	/* It may change nothing yet, but only a frame sets the time of the stage's next step. */
	animation->stage->revision += moves_in_jumps(animation);
}

static void end(struct animation *animation)
{
	apply(animation, animation->node.key);
	animation->done(animation, animation->data);
	retire(animation);
}

static struct animation *animation_at(const struct heap *heap, size_t index)
{
	return CONTAINER_OF(heap_at(heap, index), struct animation, node);
}

/* Brings what animates the object, and its groups, to `time`. */
static void catch_up(struct object *object, int64_t time)
{
	for (; object; object = object->parent)
		for (const struct track *track = object->tracks; track; track = track->next)
			if (track->running)
				apply(track->running->animation, time);
}

bool animations_run_next_due(struct stage *stage)
{
	struct timeline *timeline = &stage->timeline;
	if (timeline_next_due(timeline) > stage->time)
		return false;
	/* Ends come first, so that each animation of a sequence is let finish. */
	bool ends = heap_least_key(&timeline->running) <= heap_least_key(&timeline->waiting);
	struct animation *animation =
		animation_at(ends ? &timeline->running : &timeline->waiting, 0);
	struct object *object = animation->object;
	int64_t time = animation->node.key;
	trails_note_turn(stage, object, time, catch_up);
	if (ends) {
		end(animation);
	} else {
		begin(animation);
		trails_note_turn(stage, object, time, catch_up); /* it may have had a `from` */
	}
	return true;
}

void animations_run_due(struct stage *stage)
{
	while (animations_run_next_due(stage))
		continue;
}

void stage_settle(struct stage *stage)
{
	stage->revision++;
	animations_run_due(stage);
	trails_advance(stage);
	cameras_advance(stage, 0);
}

void animations_advance(struct stage *stage)
{
	animations_run_due(stage);
	for (size_t i = 0; i < stage->timeline.running.nodes.count; i++)
		apply(animation_at(&stage->timeline.running, i), stage->time);
	trails_advance(stage);
}

bool timeline_is_gliding(const struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->running.nodes.count; i++) {
		const struct animation *animation = animation_at(&timeline->running, i);
		if (!moves_in_jumps(animation) && !is_unseen(animation))
			return true;
	}
	return false;
}

int64_t timeline_next_jump(const struct timeline *timeline, int64_t time)
{
	int64_t next = NEVER;
	for (size_t i = 0; i < timeline->running.nodes.count; i++) {
		const struct animation *animation = animation_at(&timeline->running, i);
		int64_t lap = animation->timing.lap;
		/* Without `yoyo`, each lap takes it straight back to its start. */
		if (moves_in_jumps(animation) && animation->timing.yoyo && lap > 0 &&
		    !is_unseen(animation))
			next = MIN(next, time + lap - (time - animation->began) % lap);
	}
	return next;
}
