#ifndef FRAME_TRANSITION_FRAME_H
#define FRAME_TRANSITION_FRAME_H

#include "frame/transition_types.h"

/* Takes the stills and makes the frames of a transition, whose course transition_state.c sets. */

/* Whether the last frame showed the stack without some text that is still being laid out. */
bool transition_state_is_unfinished(const struct transition_state *state);
/* A new still of what is on the screen, even half of a transition, or would be if it were on. */
struct still *transition_state_capture(struct transition_state *state);
/* Makes the output's next frame, ready to commit. */
enum composed transition_state_compose(struct transition_state *state, struct output_state *frame,
                                       struct error *error);

/* The rest is for transition_state.c. */

/* The stages of `stack` that a transition is about. */
static inline struct stack transition_stages(const struct transition_state *state,
                                             const struct stack *stack)
{
	return stack_beneath(stack, state->lifted);
}

static inline struct stage *transition_top(const struct transition_state *state,
                                           const struct stack *stack)
{
	return stack->stages[stack->top - MIN(state->lifted, stack->top)];
}

static inline struct resource *stack_palette(const struct stack *stack)
{
	return stack_bottom(stack) ? stack_bottom(stack)->palette.content : NULL;
}

/* Changes whenever a still of those stages would. */
unsigned transition_revision(const struct transition_state *state);
/* Tells the run where the canvas lies on the screen. */
void transition_place_run(struct transition_state *state);
/* Makes one of the run's stills show `spare`. */
void transition_take_spare(struct transition_state *state, struct still **still);
/* Makes it show `stack`. Returns whether it is finished. */
bool transition_take_still(struct transition_state *state, const struct stack *stack,
                           struct still **still);
/* `stack` is the drawn one, without what is to be left out. It keeps that many `lifted` pushes. */
struct still *transition_capture(struct transition_state *state, const struct stack *stack,
                                 size_t lifted, bool is_bare);

#endif
