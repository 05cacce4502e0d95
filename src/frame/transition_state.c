#include "frame/transition_state.h"

#include <string.h>

#include "frame/capture.h"
#include "frame/mask.h"
#include "frame/scene_clock.h"
#include "scene/animation/animation.h"
#include "scene/core/camera.h"
#include "scene/nodes/video.h"

static bool is_in_transition(const struct transition_state *state)
{
	return state->phase == PHASE_OUT || state->phase == PHASE_IN;
}

/* Stops the time of `stage`, which may be NULL. The one that was held moves on from `time`. */
static void hold(const struct transition_state *state, struct stage **held, struct stage *stage,
                 int64_t time)
{
	struct stage *old = *held;
	*held = object_ref((struct object *)stage);
	if (stage)
		stage->holds++;
	if (!old)
		return;
	if (scene_clock_is_held(state->clock, old))
		old->clock_time = MAX(old->clock_time, time);
	old->holds--;
	object_unref(&old->object);
}

static void release_stages(struct transition_state *state, int64_t time)
{
	hold(state, &state->held_leaving, NULL, time);
	hold(state, &state->held_arriving, NULL, time);
}

static void end_captures(struct transition_state *state)
{
	still_destroy(state->spare);
	state->spare = NULL;
	capture_finish(state->compositor);
}

static void end_run(struct transition_state *state)
{
	transition_run_finish(&state->run);
	still_destroy(state->written);
	state->written = NULL;
	state->mixes_leaving = state->mixes_arriving = state->is_still_unfinished = false;
	stack_assign(&state->live_leaving, NULL);
	stack_assign(&state->late_leaving, NULL);
}

/* `phase` is PHASE_STAGE or PHASE_COVERED. */
static void come_to_rest(struct transition_state *state, enum phase phase)
{
	release_stages(state, state->time);
	stack_assign(&state->live_leaving, NULL);
	stack_assign(&state->late_leaving, NULL);
	state->is_live = false;
	end_captures(state);
	state->phase = phase;
	if (phase != PHASE_STAGE)
		return;
	end_run(state);
	state->lifted = 0;
	state->is_mixed = false;
	resource_unref(state->leaving_palette);
	state->leaving_palette = NULL;
	object_unref((struct object *)state->leaving_bottom);
	state->leaving_bottom = NULL;
	state->is_bare = false;
}

void transition_state_finish(struct transition_state *state)
{
	come_to_rest(state, PHASE_STAGE);
	stack_assign(&state->stack, NULL);
}

void transition_state_set_stack(struct transition_state *state, const struct stack *stack)
{
	if (memcmp(&state->stack, stack, sizeof(*stack)) != 0) {
		state->dirty = true;
		stack_assign(&state->stack, stack);
	}
	if (stack_top(&state->live_leaving)) {
		struct stack leaving = state->live_leaving;
		for (size_t i = MAX_STACK; i < STACK_PLACES; i++)
			leaving.stages[i] = stack->stages[i];
		stack_assign(&state->live_leaving, &leaving);
	}
	struct stage *arriving = transition_top(state, stack);
	if (is_in_transition(state) && !state->options.live && state->held_arriving != arriving)
		hold(state, &state->held_arriving, arriving, state->time);
}

bool transition_state_is_live(const struct transition_state *state, size_t place)
{
	return state->phase == PHASE_STAGE || state->is_live || place_is_overlay(place) ||
	       place + state->lifted > transition_state_drawn_stack(state)->top;
}

static bool stays_live(const struct transition_state *state,
                       const struct transition_options *options, const struct stack *stack)
{
	struct stack stages = transition_stages(state, stack);
	return options->live || stack_has_video(&stages);
}

/* How a transition that is about to start will be drawn. */
struct approach {
	size_t lifted;
	bool is_mixed, mixes_leaving;
	bool holds_leaving;
};

/* What it starts from; NULL if that needs no still. */
static struct still *capture_start(struct transition_state *state, struct approach approach)
{
	struct stack stack = stack_beneath(transition_state_drawn_stack(state), approach.lifted);
	size_t left = state->lifted - MIN(approach.lifted, state->lifted);
	return approach.mixes_leaving ? NULL
	                              : transition_capture(state, &stack, left, state->is_bare);
}

/* See-through pushes that stay on top while something changes beneath them. */
static size_t count_lifted(const struct transition_state *state, const struct stack *next)
{
	const struct stack *now = &state->stack;
	/* One that is in a still already cannot be taken out of it. */
	size_t count = 0, most = MIN(now->top, next->top);
	if (!transition_state_shows_whole_stage(state))
		most = MIN(most, state->lifted);
	while (count < most && now->stages[now->top - count] == next->stages[next->top - count] &&
	       stack_is_see_through(next, next->top - count))
		count++;
	return count;
}

/* A picture that is on both sides, as under a push, would be out of step with its own still. */
static struct stage *find_mixable(const struct stack *stack, const struct stack *other,
                                  size_t lifted)
{
	struct stack stages = stack_beneath(stack, lifted);
	struct stage *stage = stack_lone_picture(&stages);
	return stack_find_seen(other, stage) == STACK_PLACES ? stage : NULL;
}

/* Between two looks, finished stills mix best. But nothing could be laid over those. */
static bool takes_bare_stills(const struct transition_state *state, const struct stack *next)
{
	const struct compositor *compositor = state->compositor;
	if (!compositor->effects || state->phase != PHASE_STAGE)
		return state->is_bare;
	struct look from = compositor_look(compositor, stack_bottom(&state->stack), next);
	struct look to = compositor_look(compositor, stack_bottom(next), next);
	return stack_has_overlays(next) || count_lifted(state, next) ||
	       (from.effect == to.effect && from.width == to.width && from.height == to.height &&
	        vec3_equal(from.placement.origin, to.placement.origin));
}

static struct approach choose_approach(const struct transition_state *state,
                                       const struct transition_options *options,
                                       const struct stack *next)
{
	size_t lifted = count_lifted(state, next);
	const struct stage *arriving = find_mixable(next, &state->stack, lifted);
	const struct stage *leaving = transition_state_shows_whole_stage(state)
	                                      ? find_mixable(&state->stack, next, lifted)
	                                      : NULL;
	bool is_mixed = (options->type == SCANSTAGE_TRANSITION_FADE ||
	                 options->type == SCANSTAGE_TRANSITION_CROSSFADE) &&
	                (lifted || stack_has_overlays(next) || (leaving && leaving->drifts) ||
	                 (arriving && arriving->drifts)) &&
	                (state->is_bare || !state->compositor->effects);
	/* Until the middle of a change, the stage that was to arrive has not been seen. */
	bool holds_leaving = state->phase != PHASE_OUT || !state->is_stage_change;
	return (struct approach){ lifted, is_mixed, is_mixed && leaving, holds_leaving };
}

/* Drops the transition in progress, for one that goes on from `before`, which may be NULL. */
static void take_over(struct transition_state *state, const struct transition_options *options,
                      struct approach approach, struct still *before)
{
	if (state->phase == PHASE_STAGE || state->phase == PHASE_IN) {
		resource_unref(state->leaving_palette);
		state->leaving_palette = resource_ref(stack_palette(&state->stack));
		object_unref((struct object *)state->leaving_bottom);
		state->leaving_bottom =
			state->is_bare ? object_ref((struct object *)stack_bottom(&state->stack))
				       : NULL;
	}
	end_run(state);
	state->lifted = approach.lifted;
	/* Only now, since `before` may have been drawn from the one that was held. */
	if (approach.holds_leaving)
		hold(state, &state->held_leaving, transition_top(state, &state->stack),
		     state->time);
	if (before && before->awaited.count && state->phase == PHASE_STAGE)
		stack_assign(&state->late_leaving, &state->stack);
	state->is_mixed = approach.is_mixed;
	state->mixes_leaving = approach.mixes_leaving;
	state->options = *options;
	state->options.mask = (struct file_value){ 0 };
	if (options->live)
		release_stages(state, state->time);
	if (before) {
		still_destroy(state->spare);
		state->spare = before;
		transition_take_spare(state, &state->run.before);
	}
}

/* `mask` may be NULL. */
static void start_run(struct transition_state *state, enum scanstage_direction direction,
                      struct resource *mask)
{
	const struct transition_options *options = &state->options;
	struct transition_run *run = &state->run;
	int quarter_turns = state->compositor->settings.quarter_turns;
	if (!run->scanout.width)
		run->scanout = output_whole_screen(state->compositor->output);
	if (mask) {
		run->mask = still_create(run->scanout, SCANSTAGE_FORMAT_GREY8);
		mask_fill(&run->mask->buffer, image_from_resource(mask), quarter_turns);
	}
	if (!state->is_live)
		end_captures(state);
	bool is_half = state->is_stage_change && transition_goes_through_cover(options);
	double ms = options->ms / (is_half ? 2 : 1);
	transition_run_start(run, options, direction, ms, quarter_turns);
	transition_place_run(state);
	state->run_left = llround(ms * NS_PER_MS);
	state->frames_to_hold = options->hold_frames;
	state->still_revision = transition_revision(state);
	state->phase = direction == SCANSTAGE_OUT ? PHASE_OUT : PHASE_IN;
	state->dirty = true;
}

/* `next`, if any, is the stage that an `in` will reveal. */
static void start_out(struct transition_state *state, const struct transition_options *options,
                      struct approach approach, const struct stack *next)
{
	struct still *before = capture_start(state, approach);
	bool is_unfinished = before && state->compositor->list.is_unfinished;
	/* A fade may have left no entry near the new cover colour. */
	if (before && state->phase != PHASE_STAGE)
		still_admit_colors(before,
		                   &(struct scanstage_palette){ 1, { transition_cover(options) } });
	/* Uploads are slow, so they must not fall in the middle. A mix spreads them over frames. */
	if (next && !approach.is_mixed)
		compositor_upload(state->compositor, next);

	/* Half of another transition is no stage that could be drawn anew. */
	bool is_whole = stack_top(&state->stack) && transition_state_shows_whole_stage(state);
	take_over(state, options, approach, before);
	state->is_still_unfinished = is_unfinished;
	state->is_live = is_whole && stays_live(state, options, &state->stack);
	if (state->is_live && next)
		stack_assign(&state->live_leaving, &state->stack);
	start_run(state, SCANSTAGE_OUT, options->mask.content);
}

/* `can_mix`: if the run is mixed, the stack's picture needs no still. */
static void take_arriving(struct transition_state *state, bool can_mix)
{
	state->is_live = stays_live(state, &state->options, &state->stack);
	state->mixes_arriving = state->is_mixed && can_mix;
	if (!state->mixes_arriving)
		state->is_still_unfinished =
			!transition_take_still(state, &state->stack, &state->run.after);
}

static bool is_covered(const struct transition_state *state)
{
	return state->phase == PHASE_COVERED ||
	       (state->phase == PHASE_OUT && scanstage_transition_progress(&state->run.timer) == 1);
}

/* Reveals `stack`. A lone `in` on a stage that is all there has only the cover to start from. */
static void start_in(struct transition_state *state, const struct transition_options *options,
                     struct approach approach, const struct stack *stack)
{
	struct transition_run *run = &state->run;
	bool interrupts = !transition_state_shows_whole_stage(state),
	     was_covered = is_covered(state);
	struct transition_options chosen = *options;
	chosen.color = was_covered ? state->options.color : options->color;

	take_over(state, &chosen, approach,
	          interrupts || state->is_stage_change ? capture_start(state, approach) : NULL);
	bool can_mix = find_mixable(stack, &state->stack, approach.lifted);
	stack_assign(&state->stack, stack);
	take_arriving(state, can_mix);
	start_run(state, SCANSTAGE_IN, options->mask.content);
	if (state->is_mixed)
		return;

	/* The stage is mapped to the palette of `before`, which a fade may have drained. */
	if (interrupts)
		still_admit_colors(run->before, &run->after->palette);
	if (was_covered)
		transition_run_prefer_bare_cover(run);
}

void transition_state_show(struct transition_state *state, const struct stack *stack,
                           const struct transition_options *options)
{
	if (options) {
		state->is_bare = takes_bare_stills(state, stack);
		struct approach approach = choose_approach(state, options, stack);
		state->is_stage_change = true;
		if (transition_goes_through_cover(options))
			start_out(state, options, approach, stack);
		else
			start_in(state, options, approach, stack);
	} else {
		come_to_rest(state, PHASE_STAGE);
	}
	transition_state_set_stack(state, stack);
	state->dirty = true;
}

void transition_state_start_half(struct transition_state *state,
                                 const struct transition_options *options,
                                 enum scanstage_direction direction)
{
	state->is_stage_change = false;
	state->is_bare = takes_bare_stills(state, &state->stack);
	if (direction == SCANSTAGE_OUT)
		start_out(state, options, (struct approach){ 0 }, NULL);
	else
		start_in(state, options, (struct approach){ 0 }, &state->stack);
	transition_state_set_stack(state, &state->stack);
}

void transition_state_follow_output(struct transition_state *state)
{
	struct scanout whole = output_whole_screen(state->compositor->output);
	if (state->phase != PHASE_STAGE && !box_equal(whole.box, state->screen)) {
		transition_run_move(&state->run, whole, true);
		transition_place_run(state);
	}
	state->screen = whole.box;
	state->written_progress = NAN;
}

/* A mixed picture is held as any stage is, but goes by the transition's time while it shows. */
static void drift_on(struct transition_state *state, int64_t time)
{
	struct stage *stages[] = { state->mixes_leaving ? state->held_leaving : NULL,
		                   state->mixes_arriving ? state->held_arriving : NULL };
	for (size_t i = 0; i < LENGTH(stages); i++)
		if (stages[i] && stages[i]->drifts)
			stages[i]->time += CLAMP(state->run_left, 0, time);
}

/*
 * The two halves of a stage change share one timeline, so that it takes the time asked for. Only a
 * hold of more than the usual one frame stops that timeline in the middle.
 */
static void pass_the_middle(struct transition_state *state)
{
	int64_t overshoot = -state->run_left;
	if (state->options.hold_frames > 1 && state->options.ms > 0) {
		state->run_left = 0;
		if (state->frames_to_hold-- > 0)
			return;
	}
	/* Under the cover, the buffers can change to what suits the new stage alone. */
	end_run(state);
	struct stack stages = transition_stages(state, &state->stack);
	take_arriving(state, stack_lone_picture(&stages));
	start_run(state, SCANSTAGE_IN, NULL);
	if (overshoot > 0) {
		drift_on(state, overshoot);
		state->run_left -= overshoot;
		scanstage_transition_update(&state->run.timer, (double)overshoot / NS_PER_MS);
	}
}

bool transition_state_advance(struct transition_state *state, int64_t time)
{
	if (!is_in_transition(state))
		return false;
	int64_t passed = MAX(time - state->time, 0);
	drift_on(state, passed);
	state->time += passed;
	state->run_left -= passed;
	state->dirty = true;
	scanstage_transition_update(&state->run.timer, (double)passed / NS_PER_MS);

	if (state->phase == PHASE_OUT && state->is_stage_change) {
		if (state->run_left > 0)
			return false;
		pass_the_middle(state);
		if (state->phase == PHASE_OUT)
			return false;
	}
	/* A part of a sub-step that is left over must not make a stage change run late. */
	if (state->is_stage_change && state->run_left <= 0 &&
	    scanstage_transition_progress(&state->run.timer) < 1)
		scanstage_transition_update(&state->run.timer, state->options.sub_step_ms);
	/* As in the middle, the usual one held frame takes no time: the stages get the rest. */
	if (state->run_left <= 0 && state->options.hold_frames <= 1)
		release_stages(state, state->time + state->run_left);
	if (scanstage_transition_is_active(&state->run.timer))
		return false;
	come_to_rest(state, state->phase == PHASE_OUT ? PHASE_COVERED : PHASE_STAGE);
	return true;
}

bool transition_state_is_moving(const struct transition_state *state)
{
	if (is_in_transition(state) ||
	    (state->compositor->effects && state->compositor->list.moving))
		return true;
	seen_for_each(i, &state->stack) {
		const struct stage *stage = state->stack.stages[i];
		if (transition_state_is_live(state, i) &&
		    (state->drawn[i].outlook.is_moving || timeline_is_gliding(&stage->timeline) ||
		     cameras_are_moving(stage)))
			return true;
	}
	return false;
}

int64_t transition_state_next_step(const struct transition_state *state, int64_t time)
{
	const struct stack *stack = transition_state_drawn_stack(state);
	int64_t due = NEVER;
	seen_for_each(i, stack) {
		const struct stage *stage = stack->stages[i];
		int64_t reached = MAX(stage->clock_time, time);
		int64_t wait = state->drawn[i].outlook.next_step - stage->time;
		if (!scene_clock_is_held(state->clock, stage) && wait > 0 && wait < due - reached)
			due = reached + wait;
	}
	return due;
}

int64_t transition_state_video_switch(const struct transition_state *state)
{
	bool is_coming = state->phase == PHASE_OUT && state->is_stage_change && state->run_left > 0;
	return is_coming && (stack_has_video(&state->stack) ||
	                     stack_has_video(&state->live_leaving))
	               ? state->time + state->run_left
	               : NEVER;
}

bool transition_state_shows_whole_stage(const struct transition_state *state)
{
	return state->phase == PHASE_STAGE ||
	       (state->phase == PHASE_IN && scanstage_transition_progress(&state->run.timer) == 1);
}

static bool has_changed(const struct stage *stage, const struct drawn_stage *drawn)
{
	int64_t step = drawn->outlook.next_step;
	return stage->revision != drawn->revision ||
	       (stage->time != drawn->time &&
	        (drawn->outlook.is_moving || (step && step <= stage->time)));
}

bool transition_state_needs_frame(const struct transition_state *state)
{
	const struct stack *stack = transition_state_drawn_stack(state);
	bool is_stale = false;
	seen_for_each(i, stack)
		is_stale |= transition_state_is_live(state, i) &&
		            has_changed(stack->stages[i], &state->drawn[i]);
	return state->dirty || is_stale;
}
