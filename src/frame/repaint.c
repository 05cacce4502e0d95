#include "frame/repaint.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"

/* Far longer than a slow GPU takes over a frame, since the flip waits for that. */
#define FLIP_TIMEOUT (2 * NS_PER_SECOND)

#define MEMORY_RETRY (NS_PER_SECOND / 2)

static struct output *output_of(const struct repaint *repaint)
{
	return repaint->director->painter->output;
}

static int64_t predict_presentation(const struct repaint *repaint)
{
	int64_t period = output_of(repaint)->period;
	int64_t waited = MAX(monotonic_now() - repaint->presented_at, 0);
	return repaint->presented_at + (waited / period + 1) * period - repaint->clock->epoch;
}

static uint64_t next_turn_to_start(const struct repaint *repaint)
{
	return repaint->turns + (repaint->state == REPAINT_FLIPPING ? 2 : 1);
}

static void start_timer(sd_event_source *timer, int64_t delay)
{
	sd_event_source_set_time_relative(timer, (uint64_t)(delay / NS_PER_US));
	sd_event_source_set_enabled(timer, SD_EVENT_ONESHOT);
}

static void schedule_in(struct repaint *repaint, int64_t delay)
{
	repaint->state = REPAINT_SCHEDULED;
	start_timer(repaint->timer, delay);
}

void repaint_schedule(struct repaint *repaint)
{
	if (repaint->state != REPAINT_IDLE)
		return;
	const struct director *director = repaint->director;
	bool moving = !repaint->clock->manual && director_is_moving(director);
	if (keeper_takes_frames(repaint->keeper)) {
		if (moving || director_needs_frame(director))
			schedule_in(repaint, 0);
	} else if (director->dirty || !list_is_empty(&repaint->frame_waiters)) {
		schedule_in(repaint, 0);
	} else if (moving && director->phase != DIRECTOR_STAGE) {
		schedule_in(repaint, output_of(repaint)->period);
	}
}

/* On the manual clock a client that waits need not wait for the refresh too. */
static void hurry_if_awaited(struct repaint *repaint)
{
	if (repaint->clock->manual && repaint->state == REPAINT_FLIPPING &&
	    !list_is_empty(&repaint->frame_waiters))
		output_hurry(output_of(repaint));
}

static void wait_for_turn(struct repaint *repaint, struct screen_waiter *waiter, uint64_t turn)
{
	waiter->frame = turn;
	list_remove(&waiter->link);
	list_append(&repaint->frame_waiters, &waiter->link);
}

static void advance(struct repaint *repaint, int64_t time)
{
	struct director *director = repaint->director;
	if (director_advance(director, time)) {
		struct ending *ending = array_push(&repaint->endings);
		ending->turn = next_turn_to_start(repaint);
		snprintf(ending->stage, sizeof(ending->stage), "%s",
		         repaint->stage_has_path ? director->stage->object.name : "");
		scene_clock_reschedule(repaint->clock);
	}
	for (struct stage *stage = director_drawn_stage(director); stage;
	     stage = stage_seen_beneath(stage))
		scene_clock_advance_stage(repaint->clock, stage, time);
}

static struct stage *drawn_stage(struct clock_watcher *watcher)
{
	return director_drawn_stage(CONTAINER_OF(watcher, struct repaint, watcher)->director);
}

static void clock_stepped(struct clock_watcher *watcher)
{
	struct repaint *repaint = CONTAINER_OF(watcher, struct repaint, watcher);
	advance(repaint, scene_clock_now(repaint->clock));
	repaint->director->dirty = true;
}

static void stages_caught_up(struct clock_watcher *watcher)
{
	repaint_schedule(CONTAINER_OF(watcher, struct repaint, watcher));
}

/* One at a time, since a waiter's `done` may add and remove others. */
static bool wake_one(struct list *waiters, uint64_t up_to_turn, bool overtaken)
{
	list_for_each(struct screen_waiter, waiter, waiters, link) {
		if (waiter->frame <= up_to_turn) {
			list_remove(&waiter->link);
			waiter->done(waiter, overtaken);
			return true;
		}
	}
	return false;
}

static void announce_turn(struct repaint *repaint, bool was_shown)
{
	const struct screen_listener *listener = &repaint->listener;
	if (!listener->data)
		return;
	int64_t time = repaint->clock->manual ? repaint->clock->manual_time
	                                      : repaint->presented_at - repaint->clock->epoch;
	if (was_shown)
		listener->frame(listener->data, repaint->frames, time);

	size_t kept = 0;
	array_for_each(ending, &repaint->endings) {
		if (ending->turn <= repaint->turns)
			listener->transition_done(listener->data,
			                          *ending->stage ? ending->stage : NULL);
		else
			repaint->endings.items[kept++] = *ending;
	}
	repaint->endings.count = kept;
}

static void end_turn(struct repaint *repaint, bool was_shown)
{
	repaint->turns++;
	repaint->state = REPAINT_IDLE;
	repaint_schedule(repaint);
	repaint->follows_on =
		was_shown && !repaint->clock->manual && repaint->state == REPAINT_SCHEDULED;
	announce_turn(repaint, was_shown);
	while (wake_one(&repaint->frame_waiters, repaint->turns, false))
		continue;
}

static void frame_presented(void *data, int64_t time)
{
	struct repaint *repaint = data;
	assert(repaint->state == REPAINT_FLIPPING);
	sd_event_source_set_enabled(repaint->flip_timeout, SD_EVENT_OFF);
	int64_t period = output_of(repaint)->period;
	int64_t refreshes = (time - repaint->presented_at + period / 2) / period;
	if (repaint->follows_on && refreshes > 1)
		repaint->dropped += (uint64_t)refreshes - 1;
	repaint->presented_at = time;
	repaint->frames++;
	keeper_frame_presented(repaint->keeper);

	/* Only drawing finds out what is in view, and so when it next changes. */
	for (struct stage *stage = repaint->director->stage; stage;
	     stage = stage_seen_beneath(stage))
		if (stage->next_step)
			scene_clock_reschedule(repaint->clock);
	end_turn(repaint, true);
}

static int flip_is_overdue(sd_event_source *timer, uint64_t now, void *data)
{
	struct repaint *repaint = data;
	struct error error;
	error_format(&error, "a flip never completed");
	keeper_frame_failed(repaint->keeper, &error);
	return 0;
}

static int retry_for_memory(sd_event_source *timer, uint64_t now, void *data)
{
	struct repaint *repaint = data;
	repaint->director->dirty |= repaint->director->painter->is_starved;
	repaint_schedule(repaint);
	return 0;
}

static bool commit_frame(struct repaint *repaint, struct error *error)
{
	struct painter *painter = repaint->director->painter;
	if (painter->overlay)
		overlay_count_frame(painter->overlay, monotonic_now());
	painter->output->presented = frame_presented;
	painter->output->data = repaint;
	if (!director_paint(repaint->director, error) || !output_commit(painter->output, error))
		return false;
	repaint->state = REPAINT_FLIPPING;
	if (painter->is_starved)
		start_timer(repaint->retry, MEMORY_RETRY);
	/* A relative time would count from before the drawing, however long that took. */
	int64_t due = monotonic_now() + 2 * painter->output->period + FLIP_TIMEOUT;
	sd_event_source_set_time(repaint->flip_timeout, (uint64_t)(due / NS_PER_US));
	sd_event_source_set_enabled(repaint->flip_timeout, SD_EVENT_ONESHOT);
	return true;
}

static int start_turn(sd_event_source *timer, uint64_t now, void *data)
{
	struct repaint *repaint = data;
	assert(repaint->state == REPAINT_SCHEDULED);
	if (!repaint->clock->manual) {
		int64_t time = predict_presentation(repaint);
		/* However late it comes, a transition's first frame is the old picture. */
		if (repaint->change_is_unseen)
			director_restart_time(repaint->director, time);
		advance(repaint, time);
	}
	repaint->change_is_unseen = false;

	struct error error;
	bool draws = keeper_takes_frames(repaint->keeper);
	if (draws && !commit_frame(repaint, &error)) {
		keeper_frame_failed(repaint->keeper, &error);
		return 0;
	}
	if (director_shows_whole_stage(repaint->director))
		list_for_each_safe(struct screen_waiter, waiter, &repaint->stage_waiters, link)
			wait_for_turn(repaint, waiter, repaint->turns + 1);
	if (draws) {
		hurry_if_awaited(repaint);
	} else {
		repaint->director->dirty = false;
		end_turn(repaint, false);
	}
	return 0;
}

bool repaint_init(struct repaint *repaint, sd_event *loop, struct director *director,
                  struct keeper *keeper, struct scene_clock *clock, struct error *error)
{
	*repaint = (struct repaint){
		.director = director,
		.keeper = keeper,
		.clock = clock,
		.watcher = { .drawn_stage = drawn_stage,
		             .stepped = clock_stepped,
		             .caught_up = stages_caught_up },
		.state = REPAINT_SCHEDULED,
		.presented_at = monotonic_now(),
	};
	list_append(&clock->watchers, &repaint->watcher.link);
	list_init(&repaint->frame_waiters);
	list_init(&repaint->stage_waiters);
	array_reserve(&repaint->endings, 1);

	/* The timeout ranks below a flip's event, so a stalled process does not blame the card. */
	int result = sd_event_add_time(loop, &repaint->timer, CLOCK_MONOTONIC, 0, 1, start_turn,
	                               repaint);
	if (result >= 0)
		result = sd_event_add_time(loop, &repaint->flip_timeout, CLOCK_MONOTONIC,
		                           UINT64_MAX, 0, flip_is_overdue, repaint);
	if (result >= 0)
		result = sd_event_add_time(loop, &repaint->retry, CLOCK_MONOTONIC, UINT64_MAX, 1,
		                           retry_for_memory, repaint);
	if (result < 0)
		return error_set(error, "cannot make the frame timer: %s", strerror(-result));
	sd_event_source_set_priority(repaint->timer, SD_EVENT_PRIORITY_IMPORTANT);
	return true;
}

void repaint_finish(struct repaint *repaint)
{
	if (repaint->clock)
		list_remove(&repaint->watcher.link);
	sd_event_source_disable_unref(repaint->timer);
	sd_event_source_disable_unref(repaint->flip_timeout);
	sd_event_source_disable_unref(repaint->retry);
	array_finish(&repaint->endings);
}

void repaint_restart(struct repaint *repaint)
{
	sd_event_source_set_enabled(repaint->flip_timeout, SD_EVENT_OFF);
	/* The lost turn counts, and the next one wakes those who waited for it. */
	repaint->turns += repaint->state == REPAINT_FLIPPING;
	repaint->follows_on = false;
	repaint->director->dirty = true;
	schedule_in(repaint, 0);
}

void repaint_begin_change(struct repaint *repaint, const struct transition_options *transition)
{
	repaint->change_is_unseen = true;
	director_restart_time(repaint->director, scene_clock_now(repaint->clock));
	if (transition && transition->ms == 0)
		advance(repaint, scene_clock_now(repaint->clock));
	scene_clock_reschedule(repaint->clock);
	repaint_schedule(repaint);
	while (wake_one(&repaint->stage_waiters, UINT64_MAX, true))
		continue;
}

bool repaint_wait_for_changes(struct repaint *repaint, struct screen_waiter *waiter)
{
	if (repaint->state == REPAINT_IDLE)
		return false;
	wait_for_turn(repaint, waiter,
	              director_needs_frame(repaint->director) ? next_turn_to_start(repaint)
	                                                      : repaint->turns + 1);
	hurry_if_awaited(repaint);
	return true;
}
