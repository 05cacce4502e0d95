#include "frame/transition_frame.h"

#include "frame/capture.h"
#include "frame/layout.h"

/* On a screen this small, a transition's buffer may as well have the mode's size. */
#define SMALL_SCREEN (640 * 480)

/* Whether the GPU draws the frames, which a kernel cannot write with anything over them. */
static bool is_drawn(const struct transition_state *state)
{
	return state->phase == PHASE_STAGE || state->is_mixed || state->is_bare || state->lifted ||
	       stack_has_overlays(&state->stack);
}

void transition_place_run(struct transition_state *state)
{
	struct affine placement =
		compositor_placement(state->compositor, stack_bottom(&state->stack));
	transition_run_place(&state->run, &state->options, &placement,
	                     compositor_pixel_aspect(state->compositor));
	state->written_progress = NAN;
}

/* The buffers that suit a still of `own`, and any that the run has already. */
static struct scanout choose_scanout(const struct transition_state *state, struct scanout own)
{
	const struct compositor *compositor = state->compositor;
	const struct transition_options *options = &state->options;
	struct scanout whole = output_whole_screen(compositor->output);
	if (!compositor_lets_plane_scale(compositor) && !state->is_bare)
		return whole;
	struct scanout other = state->run.scanout.width ? state->run.scanout : own;
	bool is_black = transition_cover(options) == 0 &&
	                compositor->settings.output.format != SCANSTAGE_FORMAT_INDEXED8;
	/* These treat each pixel alike, so black borders stay black. */
	bool is_even = options->type == SCANSTAGE_TRANSITION_FADE ||
	               options->type == SCANSTAGE_TRANSITION_CROSSFADE;
	if (is_black && is_even && scanout_equal(other, own))
		return own;
	return layout_join(other, own, whole.box, is_black && box_area(whole.box) > SMALL_SCREEN);
}

void transition_take_spare(struct transition_state *state, struct still **still)
{
	struct transition_run *run = &state->run;
	struct scanout joined = choose_scanout(state, still_scanout(state->spare));
	bool moves = !scanout_equal(joined, run->scanout);
	transition_run_move(run, joined, false);
	transition_run_take(run, still, &state->spare);
	if (moves)
		transition_place_run(state);
}

bool transition_take_still(struct transition_state *state, const struct stack *stack,
                           struct still **still)
{
	struct stack stages = transition_stages(state, stack);
	capture_composition(state->compositor,
	                    (struct composition){ .stack = &stages, .is_bare = state->is_bare },
	                    &state->spare);
	transition_take_spare(state, still);
	state->written_progress = NAN;
	return !state->compositor->list.is_unfinished;
}

static bool has_unfinished_still(const struct transition_state *state)
{
	return state->is_still_unfinished &&
	       (state->phase == PHASE_IN || (state->phase == PHASE_OUT && state->is_live));
}

bool transition_state_is_unfinished(const struct transition_state *state)
{
	return has_unfinished_still(state) || stack_top(&state->late_leaving) ||
	       (is_drawn(state) && state->compositor->list.is_unfinished);
}

unsigned transition_revision(const struct transition_state *state)
{
	struct stack stack = transition_stages(state, transition_state_drawn_stack(state));
	unsigned revision = 0;
	seen_for_each(i, &stack)
		revision += stack.stages[i]->revision;
	return revision;
}

/* Stages that are held change only with a video's frames, and a still costs a read-back. */
static bool retakes_still(const struct transition_state *state)
{
	if (state->phase == PHASE_OUT ? state->mixes_leaving : state->mixes_arriving)
		return false;
	return has_unfinished_still(state) ||
	       (state->is_live &&
	        (state->options.live || state->still_revision != transition_revision(state)));
}

static void refresh_live_still(struct transition_state *state)
{
	struct transition_run *run = &state->run;
	if (stack_top(&state->late_leaving) &&
	    transition_take_still(state, &state->late_leaving, &run->before))
		stack_assign(&state->late_leaving, NULL);
	if (retakes_still(state))
		state->is_still_unfinished =
			!transition_take_still(state, transition_state_drawn_stack(state),
		                               run->after ? &run->after : &run->before);
	state->still_revision = transition_revision(state);
}

/* The present moment of the run, for the GPU. Valid until the run changes. */
static struct mix find_mix(struct transition_state *state)
{
	struct transition_run *run = &state->run;
	refresh_live_still(state);
	double weight = transition_run_weight(run);
	bool is_between = run->before || state->mixes_leaving;
	bool is_early = state->phase == PHASE_IN ? is_between && weight < 0.5 : true;
	struct mix mix = {
		.cover = color_over(state->options.color, COLOR_BLACK),
		.palette = palette_from_resource(is_early ? state->leaving_palette
		                                          : stack_palette(&state->stack)),
		.bottom = is_early ? state->leaving_bottom : stack_bottom(&state->stack),
		.has_bare_stills = state->is_bare,
		.lifted = state->lifted,
	};
	if (!state->is_mixed) {
		double progress = scanstage_transition_progress(&run->timer);
		if (!state->written || progress != state->written_progress) {
			still_reserve(&state->written, run->scanout,
			              compositor_format(state->compositor, state->is_bare));
			transition_run_write(run, &state->written->buffer);
		}
		state->written_progress = progress;
		mix.under.still = state->written;
		return mix;
	}
	struct mix_side leaving = { state->mixes_leaving ? state->held_leaving : NULL,
		                    run->before };
	struct mix_side arriving = { state->mixes_arriving ? transition_top(state, &state->stack)
		                                           : NULL,
		                     run->after };
	/* Only the picture that arrives may be a playing video, and that is cheapest beneath. */
	mix.under = is_between ? arriving : (struct mix_side){ 0 };
	mix.over = is_between ? leaving : arriving;
	mix.opacity = is_between ? 1 - weight : weight;
	return mix;
}

struct still *transition_capture(struct transition_state *state, const struct stack *stack,
                                 size_t lifted, bool is_bare)
{
	struct compositor *compositor = state->compositor;
	struct still *still = NULL;
	if (state->phase == PHASE_STAGE) {
		capture_composition(compositor,
		                    (struct composition){ .stack = stack, .is_bare = is_bare },
		                    &still);
		capture_finish(compositor);
	} else if (state->is_mixed || state->is_bare != is_bare || lifted ||
	           stack_has_overlays(stack)) {
		struct mix mix = find_mix(state);
		mix.lifted = lifted;
		capture_composition(compositor,
		                    (struct composition){ stack, &mix, .is_bare = is_bare },
		                    &still);
		capture_finish(compositor);
	} else {
		refresh_live_still(state);
		still = still_create(state->run.scanout, compositor_format(compositor, is_bare));
		transition_run_write(&state->run, &still->buffer);
	}
	return still;
}

struct still *transition_state_capture(struct transition_state *state)
{
	return transition_capture(state, transition_state_drawn_stack(state), state->lifted, false);
}

static enum composed write_run(struct transition_state *state, struct output_state *frame,
                               struct error *error)
{
	struct compositor *compositor = state->compositor;
	struct transition_run *run = &state->run;
	double progress = scanstage_transition_progress(&run->timer);
	if (progress == state->written_progress && !state->written && !retakes_still(state) &&
	    !stack_top(&state->late_leaving))
		return COMPOSED_NOTHING;
	still_destroy(state->written);
	state->written = NULL;
	compositor->stats.shaded = 0;
	refresh_live_still(state);
	if (!compositor_begin(compositor, run->scanout, frame, error))
		return COMPOSED_FAILURE;
	if (!scanout_equal(run->scanout, output_state_scanout(frame))) {
		transition_run_move(run, output_state_scanout(frame), false);
		transition_place_run(state);
	}

	struct scanstage_buffer view;
	if (!output_buffer_map(frame->buffer, BUFFER_WRITE, &view, error))
		return COMPOSED_FAILURE;
	view.palette = view.format == SCANSTAGE_FORMAT_INDEXED8 ? &frame->palette : NULL;
	transition_run_write(run, &view);
	output_buffer_unmap(frame->buffer);
	compositor->stats.shaded += view.width * view.height;
	state->written_progress = progress;
	return COMPOSED_FRAME;
}

static enum composed draw_run(struct transition_state *state, struct output_state *frame,
                              struct error *error)
{
	struct mix mix = find_mix(state);
	/* The picture that arrives can hardly be seen yet, so its upload need hold nothing up. */
	struct draw_list *list = &state->compositor->list;
	list->is_in_motion |= state->mixes_arriving && list->may_put_off;
	return compositor_draw(
		state->compositor,
		(struct composition){ transition_state_drawn_stack(state), .mix = &mix }, frame,
		error);
}

enum composed transition_state_compose(struct transition_state *state, struct output_state *frame,
                                       struct error *error)
{
	state->dirty = false;
	struct composition whole = { .stack = &state->stack };
	enum composed composed =
		state->phase == PHASE_STAGE
			? compositor_draw(state->compositor, whole, frame, error)
			: (is_drawn(state) ? draw_run : write_run)(state, frame, error);
	state->dirty |= transition_state_is_unfinished(state);
	const struct stack *stack = transition_state_drawn_stack(state);
	seen_for_each(i, stack)
		state->drawn[i] =
			(struct drawn_stage){ stack->stages[i]->revision, stack->stages[i]->time,
			                      state->compositor->outlooks[i] };
	return composed;
}
