#include "frame/scene_clock.h"

#include "base/timer.h"
#include "frame/transition_state.h"
#include "scene/core/camera.h"
#include "scene/nodes/text.h"

#define MAX_MANUAL_TIME (NS_PER_SECOND * 86400 * 36525)

/*
 * Catching up visits every running animation. A rest after it, in proportion to what it took,
 * keeps a flood of requests or of ends from paying that price each.
 */
#define REST_PER_WORK 8
#define MIN_REST NS_PER_MS
#define MAX_REST (50 * NS_PER_MS)

int64_t scene_clock_now(const struct scene_clock *clock)
{
	return clock->manual ? clock->manual_time : monotonic_now() - clock->epoch;
}

bool scene_clock_is_held(const struct scene_clock *clock, const struct stage *stage)
{
	if (!stage->holds)
		return false;
	list_for_each(struct clock_watcher, watcher, &clock->watchers, link) {
		const struct transition_state *state = watcher->shows;
		seen_for_each(i, &state->stack)
			if (state->stack.stages[i] == stage &&
			    (state->phase == PHASE_STAGE || place_is_overlay(i)))
				return false;
	}
	return true;
}

void scene_clock_advance_stage(const struct scene_clock *clock, struct stage *stage, int64_t time)
{
	/* A new stage has seen no time yet, and starts where the others are. */
	int64_t passed = time - MAX(stage->clock_time, clock->scene_time);
	if (passed <= 0 || scene_clock_is_held(clock, stage))
		return;
	stage->clock_time = time;
	stage->time += passed;
	animations_advance(stage);
	cameras_advance(stage, passed);
}

static int64_t tell_follower(const struct scene_clock *clock, int64_t time, bool is_for_frame)
{
	const struct clock_follower *follower = &clock->follower;
	return follower->update ? follower->update(follower->data, time, is_for_frame) : NEVER;
}

/* Returns when they next need it. A stage that comes into view is drawn anew in any case. */
static int64_t advance_counts(const struct scene_clock *clock, int64_t time)
{
	struct table changed = { 0 };
	int64_t due = variables_count(variables_of(clock->scene->root), time, &changed);
	if (!changed.count)
		return due;
	list_for_each(struct clock_watcher, watcher, &clock->watchers, link) {
		const struct stack *stack = transition_state_drawn_stack(watcher->shows);
		seen_for_each(i, stack)
			stack->stages[i]->revision +=
				text_uses_variables(&stack->stages[i]->object, &changed);
	}
	table_finish(&changed);
	return due;
}

void scene_clock_begin_frame(const struct scene_clock *clock, int64_t time)
{
	advance_counts(clock, time);
	tell_follower(clock, time, true);
}

/* Brings `next_due` forward if something on the stage is due sooner. */
static void catch_up_stage(const struct scene_clock *clock, struct stage *stage, int64_t time,
                           int64_t *next_due)
{
	scene_clock_advance_stage(clock, stage, time);
	int64_t reached = MAX(stage->clock_time, time), due = timeline_next_due(&stage->timeline);
	if (!scene_clock_is_held(clock, stage) && due != NEVER &&
	    due - stage->time < *next_due - reached)
		*next_due = reached + (due - stage->time);
}

/* Returns when an animation next begins or ends. */
static int64_t advance_scene(struct scene_clock *clock, int64_t time)
{
	int64_t next_due = advance_counts(clock, time);
	list_for_each(struct stage, stage, &clock->scene->root->children, object.link)
		catch_up_stage(clock, stage, time, &next_due);
	/* A shown picture is in no scene, and runs on under a push as a stage does. */
	list_for_each(struct clock_watcher, watcher, &clock->watchers, link) {
		const struct stack *stack = transition_state_drawn_stack(watcher->shows);
		for (size_t i = 0; i < STACK_PLACES; i++)
			if (stack->stages[i] && !stack->stages[i]->object.parent)
				catch_up_stage(clock, stack->stages[i], time, &next_due);
	}
	clock->scene_time = time;
	int64_t followed = tell_follower(clock, time, false);
	next_due = MIN(next_due, followed);
	list_for_each(struct clock_watcher, watcher, &clock->watchers, link) {
		int64_t step = watcher->caught_up(watcher);
		next_due = MIN(next_due, step);
	}
	return next_due;
}

static void wake_at(struct scene_clock *clock, int64_t time)
{
	uint64_t monotonic = (uint64_t)clock->epoch + (uint64_t)MAX(time, clock->next_catch_up);
	sd_event_source_set_time(clock->timer, monotonic / NS_PER_US + 1);
	sd_event_source_set_enabled(clock->timer, time == NEVER ? SD_EVENT_OFF : SD_EVENT_ONESHOT);
}

static void catch_up(struct scene_clock *clock)
{
	int64_t started = scene_clock_now(clock);
	int64_t next_due = advance_scene(clock, started);
	int64_t work = scene_clock_now(clock) - started;
	clock->next_catch_up = started + work + CLAMP(work * REST_PER_WORK, MIN_REST, MAX_REST);
	wake_at(clock, next_due);
}

static int handle_timer(sd_event_source *timer, uint64_t now, void *clock)
{
	catch_up(clock);
	return 0;
}

void scene_clock_catch_up(struct scene_clock *clock)
{
	if (!clock->manual && scene_clock_now(clock) >= clock->next_catch_up)
		catch_up(clock);
}

void scene_clock_catch_up_seen(struct scene_clock *clock)
{
	if (clock->manual)
		return;
	advance_counts(clock, scene_clock_now(clock));
	list_for_each(struct clock_watcher, watcher, &clock->watchers, link) {
		const struct stack *stack = transition_state_drawn_stack(watcher->shows);
		seen_for_each(i, stack)
			scene_clock_advance_stage(clock, stack->stages[i], scene_clock_now(clock));
		watcher->caught_up(watcher);
	}
}

void scene_clock_reschedule(struct scene_clock *clock)
{
	if (!clock->manual)
		wake_at(clock, 0);
}

bool scene_clock_step(struct scene_clock *clock, int64_t duration, struct error *error)
{
	if (!clock->manual)
		return error_set(error,
		                 "the clock is real; \"step\" needs scanstaged --clock manual");
	if (clock->manual_time + duration > MAX_MANUAL_TIME)
		return error_set(error, "the manual clock stops at 100 years");
	clock->manual_time += duration;
	list_for_each(struct clock_watcher, watcher, &clock->watchers, link)
		watcher->stepped(watcher);
	advance_scene(clock, clock->manual_time);
	return true;
}

void scene_clock_init(struct scene_clock *clock, sd_event *loop, struct scene *scene, bool manual)
{
	*clock = (struct scene_clock){ .scene = scene, .manual = manual, .epoch = monotonic_now() };
	list_init(&clock->watchers);
	clock->timer = add_timer(loop, handle_timer, clock);
}

void scene_clock_finish(struct scene_clock *clock)
{
	sd_event_source_disable_unref(clock->timer);
}
