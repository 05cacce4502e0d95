#ifndef SCENE_ANIMATION_ANIMATION_H
#define SCENE_ANIMATION_ANIMATION_H

#include "scene/animation/timeline.h"
#include "scene/animation/timing.h"
#include "scene/animation/tween.h"
#include "scene/core/object.h"

struct stage;

/* One property's part in an animation. It can be stopped while the others go on. */
struct channel {
	struct tween tween;
	struct animation *animation;
	struct track *track; /* NULL before it is queued, and once it is stopped */
	struct list link;    /* in the track's queue, during the delay */
};

/* Tweens of one object that share a timing. */
struct animation {
	struct object *object;
	char *name; /* owned; may be NULL */
	struct timing timing;
	/* Called if any channel lasts to the end. It must not change the scene. */
	void (*done)(const struct animation *animation, void *data);
	void *data;

	struct stage *stage;
	struct heap_node node;
	bool running;
	int64_t began;
	size_t live, count;
	struct channel channels[];
};

/* Whether `count` more channels are within the limit, which is on those of all stages. */
bool animations_have_room(size_t count, struct error *error);
/* The caller fills in `name`, `timing`, `done` and the tween of each channel. */
struct animation *animation_create(struct object *object, size_t count);
/* Only for one that was never queued. */
void animation_destroy(struct animation *animation);

/* Whether the object would pass its type's check with the ends that were given. */
bool animation_check(struct animation *animation, struct error *error);

/*
 * Hands it to the object's `stage`, and changes no value before animations_run_due. With
 * no delay it stops all others of its properties; with one, only those that run when that ends.
 */
void animation_queue(struct animation *animation, struct stage *stage);

/* Whether any that runs or waits on `object` is of a property with PROPERTY_INTERLOCKS. */
bool animations_interlock(const struct object *object);

/* Both leave the values as they are. */
void animations_stop(struct object *object, const struct property *property);
void animations_stop_under(struct object *object);

/* Begins and ends those that are due by the stage's time, in order, and touches no other. */
void animations_run_due(struct stage *stage);
/* Only the first of those. Returns whether there was one. */
bool animations_run_next_due(struct stage *stage);
/* Runs all that are due, and then gives every running one its value for that time. */
void animations_advance(struct stage *stage);
/* After a change to the stage, so that its effect on animations and cameras shows at once. */
void stage_settle(struct stage *stage);

/* Whether a running animation changes its values all the time, and not in jumps. */
bool timeline_is_gliding(const struct timeline *timeline);
/* The stage's first time after `time` at which one that moves in jumps does so, or NEVER. */
int64_t timeline_next_jump(const struct timeline *timeline, int64_t time);

/* The stage's time at which an animation next begins or ends, or NEVER. */
static inline int64_t timeline_next_due(const struct timeline *timeline)
{
	return MIN(heap_least_key(&timeline->waiting), heap_least_key(&timeline->running));
}

#endif
