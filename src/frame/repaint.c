#include "frame/repaint.h"

#include <assert.h>
#include <stdio.h>

#include "base/timer.h"
#include "scene/nodes/text.h"

/* Far longer than a slow GPU takes over a frame, since the flip waits for that. */
#define FLIP_TIMEOUT (2 * NS_PER_SECOND)

#define MEMORY_RETRY (NS_PER_SECOND / 2)

/* Frames that are closer together than this are seen as motion. */
#define MOTION_GAP (NS_PER_SECOND / 10)

/* A text that never stops changing may never be up to date. */
#define LONGEST_WAIT_FOR_TEXT (5 * NS_PER_SECOND)

/* Without a rest, slow frames on one screen or several would leave the clients no time at all. */
#define WORK_PER_REST 16

/*
 * A frame costs more with each node, so frames between one addition and the next would make the
 * filling of a stage quadratic. While it goes on, they get only a share of the time.
 */
#define FILLING_PER_WORK 5
#define ADDITIONS_IN_FILLING 4
#define LOOK_AT_FILLING (2 * NS_PER_MS)

static struct output *output_of(const struct repaint *repaint)
{
	return repaint->transition->compositor->output;
}

static int64_t predict_presentation(const struct repaint *repaint)
{
	int64_t period = output_of(repaint)->pacer.period;
	int64_t waited = MAX(monotonic_now() - repaint->presented_at, 0);
	int64_t refreshes = waited / period + 1 + repaint->is_flipping;
	return repaint->presented_at + refreshes * period - repaint->clock->epoch;
}

static uint64_t next_turn_to_start(const struct repaint *repaint)
{
	return repaint->turns + 1 + repaint->is_flipping + (repaint->state == REPAINT_QUEUED);
}

static void schedule_in(struct repaint *repaint, int64_t delay)
{
	repaint->state = REPAINT_SCHEDULED;
	start_timer(repaint->timer, delay);
}

void repaint_schedule(struct repaint *repaint)
{
	if (repaint->state != REPAINT_IDLE ||
	    (repaint->is_flipping && !overlap_is_on(&repaint->overlap)))
		return;
	const struct transition_state *state = repaint->transition;
	bool moving = !repaint->clock->manual && transition_state_is_moving(state);
	if (recovery_takes_frames(repaint->recovery)) {
		if (moving || transition_state_needs_frame(state))
			schedule_in(repaint, 0);
	} else if (state->dirty || !list_is_empty(&repaint->frame_waiters)) {
		schedule_in(repaint, 0);
	} else if (moving && state->phase != PHASE_STAGE && state->phase != PHASE_COVERED) {
		schedule_in(repaint, output_of(repaint)->pacer.period);
	}
}

/* On the manual clock a client that waits need not wait for the refresh too. */
static void hurry_if_awaited(struct repaint *repaint)
{
	if (repaint->clock->manual && repaint->is_flipping &&
	    !list_is_empty(&repaint->frame_waiters) &&
	    !transition_state_is_unfinished(repaint->transition))
		pacer_hurry(&output_of(repaint)->pacer);
}

static void wait_for_turn(struct repaint *repaint, struct screen_waiter *waiter, uint64_t turn)
{
	waiter->frame = turn;
	list_remove(&waiter->link);
	list_append(&repaint->frame_waiters, &waiter->link);
}

static void advance(struct repaint *repaint, int64_t time)
{
	struct transition_state *state = repaint->transition;
	if (state->compositor->effects)
		state->compositor->effects->time = time;
	if (transition_state_advance(state, time)) {
		const struct stage *top = stack_top(&state->stack);
		struct ending *ending = array_push(&repaint->endings);
		ending->turn = next_turn_to_start(repaint);
		snprintf(ending->stage, sizeof(ending->stage), "%s",
		         top && top->object.parent ? top->object.name : "");
		scene_clock_reschedule(repaint->clock);
	}
	const struct stack *stack = transition_state_drawn_stack(state);
	seen_for_each(i, stack)
		scene_clock_advance_stage(repaint->clock, stack->stages[i], time);
}

static void clock_stepped(struct clock_watcher *watcher)
{
	struct repaint *repaint = CONTAINER_OF(watcher, struct repaint, watcher);
	advance(repaint, scene_clock_now(repaint->clock));
	repaint->transition->dirty = repaint->has_stepped = true;
}

static int64_t stages_caught_up(struct clock_watcher *watcher)
{
	struct repaint *repaint = CONTAINER_OF(watcher, struct repaint, watcher);
	repaint_schedule(repaint);
	return transition_state_next_step(repaint->transition, repaint->clock->scene_time);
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

static void announce_turn(struct repaint *repaint, bool has_frame)
{
	const struct screen_listener *listener = &repaint->listener;
	for (const struct shortfall *news;
	     (news = shortage_take(&repaint->transition->compositor->shortage));)
		if (listener->degraded)
			listener->degraded(listener->data, news->path, news->is_left_out);
	if (!listener->data)
		return;
	int64_t time = repaint->clock->manual ? repaint->clock->manual_time
	                                      : repaint->presented_at - repaint->clock->epoch;
	if (has_frame)
		listener->frame(listener->data, repaint->frames, time);

	size_t kept = 0;
	array_for_each(ending, &repaint->endings) {
		if (ending->turn > repaint->turns)
			repaint->endings.items[kept++] = *ending;
		else if (listener->transition_done)
			listener->transition_done(listener->data,
			                          *ending->stage ? ending->stage : NULL);
	}
	repaint->endings.count = kept;
}

static void frame_presented(void *data, int64_t time);

/* Sends the turn that has been drawn on its way. */
static bool commit_turn(struct repaint *repaint)
{
	struct output *output = output_of(repaint);
	struct error error;
	output->pacer.presented = frame_presented;
	output->pacer.data = repaint;
	if (!repaint->next.is_new) {
		output_repeat(output);
	} else if (!output_commit(output, &repaint->frame, &error)) {
		recovery_frame_failed(repaint->recovery, &error);
		return false;
	}
	repaint->flying = repaint->next;
	repaint->is_flipping = true;
	repaint->state = REPAINT_IDLE;
	start_timer(repaint->flip_timeout, 2 * output->pacer.period + FLIP_TIMEOUT);
	warm_up_note_frame(repaint->transition->compositor, repaint->warm_up, repaint->clock,
	                   &repaint->group->warm_up_deadline);
	return true;
}

static void end_turn(struct repaint *repaint, bool was_shown, bool is_announced)
{
	repaint->turns++;
	if (repaint->state == REPAINT_QUEUED)
		commit_turn(repaint);
	repaint_schedule(repaint);
	repaint->follows_on = was_shown && !repaint->clock->manual &&
	                      (repaint->is_flipping || repaint->state == REPAINT_SCHEDULED);
	if (!repaint->follows_on)
		repaint->overlap = (struct overlap){ 0 };
	announce_turn(repaint, is_announced);
	while (wake_one(&repaint->frame_waiters, repaint->turns, false))
		continue;
}

static void frame_presented(void *data, int64_t time)
{
	struct repaint *repaint = data;
	assert(repaint->is_flipping);
	repaint->is_flipping = false;
	sd_event_source_set_enabled(repaint->flip_timeout, SD_EVENT_OFF);
	int64_t period = output_of(repaint)->pacer.period;
	int64_t missed = (time - repaint->presented_at + period / 2) / period - 1;
	if (repaint->follows_on && missed > 0)
		repaint->dropped += (uint64_t)missed;
	overlap_count_frame(&repaint->overlap, repaint->follows_on && missed > 0);
	repaint->presented_at = time;
	struct turn turn = repaint->flying;
	bool counts = turn.is_new || turn.is_stepped;
	repaint->frames += counts;
	recovery_frame_presented(repaint->recovery);

	/* Only drawing finds out what is in view, and so when it next changes. */
	if (transition_state_next_step(repaint->transition, 0) != NEVER)
		scene_clock_reschedule(repaint->clock);
	end_turn(repaint, true, counts);
}

static int flip_is_overdue(sd_event_source *timer, uint64_t now, void *data)
{
	struct repaint *repaint = data;
	/* The card has done its part, while the process was stalled. */
	if (output_of(repaint)->pacer.state == PACER_HOLDING)
		return 0;
	struct error error;
	error_format(&error, "a flip never completed");
	recovery_frame_failed(repaint->recovery, &error);
	return 0;
}

static int retry_for_memory(sd_event_source *timer, uint64_t now, void *data)
{
	struct repaint *repaint = data;
	repaint->transition->dirty |= compositor_is_starved(repaint->transition->compositor);
	repaint_schedule(repaint);
	return 0;
}

static bool paint_turn(struct repaint *repaint, bool is_in_motion)
{
	struct compositor *compositor = repaint->transition->compositor;
	struct error error;
	int64_t began = monotonic_now();
	if (compositor->overlay)
		overlay_count_frame(compositor->overlay, began);
	texts_work_on_queue();
	compositor->list.is_in_motion = is_in_motion;
	enum composed composed =
		transition_state_compose(repaint->transition, &repaint->frame, &error);
	compositor->list.is_in_motion = false;
	if (composed == COMPOSED_FAILURE) {
		recovery_frame_failed(repaint->recovery, &error);
		return false;
	}
	int64_t ended = monotonic_now();
	repaint->group->rest_until = ended + (ended - began) / WORK_PER_REST;
	repaint->ended = ended;
	repaint->work = ended - began;
	repaint->next = (struct turn){ composed == COMPOSED_FRAME, repaint->has_stepped };
	repaint->has_stepped = false;
	if (compositor_is_starved(compositor))
		start_timer(repaint->retry, MEMORY_RETRY);
	return true;
}

/* Those who wait for a change wait for its texts and photographs too. */
static void hold_waiters(struct repaint *repaint, uint64_t turn)
{
	if (!transition_state_is_unfinished(repaint->transition)) {
		repaint->unfinished_since = 0;
		return;
	}
	int64_t now = monotonic_now();
	if (!repaint->unfinished_since)
		repaint->unfinished_since = now;
	if (repaint->clock->manual || now - repaint->unfinished_since < LONGEST_WAIT_FOR_TEXT)
		list_for_each(struct screen_waiter, waiter, &repaint->frame_waiters, link)
			waiter->frame += waiter->frame == turn;
}

/* What moves by itself gives way only as far as its frames are late already. */
static int64_t rest_for_filling(struct repaint *repaint)
{
	const struct stack *stack = transition_state_drawn_stack(repaint->transition);
	unsigned additions = 0;
	seen_for_each(i, stack)
		additions += stack->stages[i]->additions;
	bool goes_on =
		additions - repaint->additions >= (repaint->is_filling ? 1 : ADDITIONS_IN_FILLING);
	repaint->additions = additions;
	int64_t share = goes_on && transition_state_is_moving(repaint->transition)
	                        ? repaint->work - output_of(repaint)->pacer.period
	                        : repaint->work * FILLING_PER_WORK;
	int64_t left = repaint->ended + share - monotonic_now();
	repaint->is_filling = goes_on && left > 0;
	return repaint->is_filling ? MIN(left, LOOK_AT_FILLING) : 0;
}

static int start_turn(sd_event_source *timer, uint64_t now, void *data)
{
	struct repaint *repaint = data;
	assert(repaint->state == REPAINT_SCHEDULED);
	if (!repaint->clock->manual) {
		int64_t rest = repaint->group->rest_until - monotonic_now();
		if (rest <= 0)
			rest = rest_for_filling(repaint);
		if (rest > 0) {
			schedule_in(repaint, rest);
			return 0;
		}
		int64_t time = predict_presentation(repaint);
		/* However late it comes, a transition's first frame is the old picture. */
		if (repaint->change_is_unseen)
			repaint->transition->time = time;
		advance(repaint, time);
		scene_clock_begin_frame(repaint->clock, time);
	}
	/* Only something that moves is worth showing a picture coarse for. */
	bool is_in_motion = !repaint->clock->manual && !repaint->change_is_unseen &&
	                    monotonic_now() - repaint->presented_at < MOTION_GAP;
	repaint->change_is_unseen = false;

	uint64_t turn = next_turn_to_start(repaint);
	bool draws = recovery_takes_frames(repaint->recovery);
	if (draws && !paint_turn(repaint, is_in_motion))
		return 0;
	if (transition_state_shows_whole_stage(repaint->transition))
		list_for_each_safe(struct screen_waiter, waiter, &repaint->stage_waiters, link)
			wait_for_turn(repaint, waiter, turn);
	if (draws)
		hold_waiters(repaint, turn);
	if (!draws) {
		repaint->transition->dirty = repaint->has_stepped = false;
		repaint->state = REPAINT_IDLE;
		end_turn(repaint, false, false);
	} else if (repaint->is_flipping) {
		repaint->state = REPAINT_QUEUED;
	} else if (commit_turn(repaint)) {
		hurry_if_awaited(repaint);
		repaint_schedule(repaint);
	}
	return 0;
}

void repaint_init(struct repaint *repaint, struct repaint_group *group,
                  struct transition_state *state, struct recovery *recovery,
                  struct scene_clock *clock)
{
	sd_event *loop = sd_event_source_get_event(clock->timer);
	*repaint = (struct repaint){
		.group = group,
		.transition = state,
		.recovery = recovery,
		.clock = clock,
		.watcher = { .shows = state,
		             .stepped = clock_stepped,
		             .caught_up = stages_caught_up },
		.presented_at = monotonic_now(),
	};
	state->compositor->list.may_put_off = !clock->manual;
	list_append(&clock->watchers, &repaint->watcher.link);
	list_init(&repaint->frame_waiters);
	list_init(&repaint->stage_waiters);
	array_reserve(&repaint->endings, 1);

	repaint->timer = add_timer(loop, start_turn, repaint);
	sd_event_source_set_priority(repaint->timer, SD_EVENT_PRIORITY_IMPORTANT);
	/* The timeout ranks below a flip's event, so a stalled process does not blame the card. */
	repaint->flip_timeout = add_timer(loop, flip_is_overdue, repaint);
	sd_event_source_set_time_accuracy(repaint->flip_timeout, 0); /* the default, a loose one */
	repaint->retry = add_timer(loop, retry_for_memory, repaint);
	repaint->warm_up = warm_up_add_timer(loop, state->compositor);
	repaint_restart(repaint);
}

void repaint_finish(struct repaint *repaint)
{
	if (repaint->clock)
		list_remove(&repaint->watcher.link);
	sd_event_source_disable_unref(repaint->timer);
	sd_event_source_disable_unref(repaint->flip_timeout);
	sd_event_source_disable_unref(repaint->retry);
	sd_event_source_disable_unref(repaint->warm_up);
	array_finish(&repaint->endings);
}

void repaint_restart(struct repaint *repaint)
{
	sd_event_source_set_enabled(repaint->flip_timeout, SD_EVENT_OFF);
	/* Lost turns count, and the next one wakes those who waited for them. */
	repaint->turns = next_turn_to_start(repaint) - 1;
	repaint->is_flipping = repaint->follows_on = false;
	repaint->overlap = (struct overlap){ 0 };
	repaint->transition->dirty = true;
	schedule_in(repaint, 0);
}

void repaint_begin_change(struct repaint *repaint, const struct transition_options *transition)
{
	repaint->change_is_unseen = true;
	repaint->transition->time = scene_clock_now(repaint->clock);
	if (transition && transition->ms == 0)
		advance(repaint, scene_clock_now(repaint->clock));
	scene_clock_reschedule(repaint->clock);
	repaint_schedule(repaint);
	while (wake_one(&repaint->stage_waiters, UINT64_MAX, true))
		continue;
}

bool repaint_wait_for_changes(struct repaint *repaint, struct screen_waiter *waiter)
{
	if (repaint->state == REPAINT_IDLE && !repaint->is_flipping)
		return false;
	uint64_t next = next_turn_to_start(repaint);
	wait_for_turn(repaint, waiter,
	              transition_state_needs_frame(repaint->transition)
	                      ? next
	                      : MAX(next - 1, repaint->turns + 1));
	hurry_if_awaited(repaint);
	return true;
}
