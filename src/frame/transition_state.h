#ifndef FRAME_TRANSITION_STATE_H
#define FRAME_TRANSITION_STATE_H

#include "frame/transition_frame.h"

void transition_state_finish(struct transition_state *state);

/* Replaces the stages, and leaves any transition running. */
void transition_state_set_stack(struct transition_state *state, const struct stack *stack);
/* `options` is NULL for a cut. The caller then sets `time`, from which it runs. */
void transition_state_show(struct transition_state *state, const struct stack *stack,
                           const struct transition_options *options);
void transition_state_start_half(struct transition_state *state,
                                 const struct transition_options *options,
                                 enum scanstage_direction direction);
/* After the compositor has taken another output. A transition goes on with its stills stretched. */
void transition_state_follow_output(struct transition_state *state);

/* Once for each frame that moves time on. Returns whether a transition ended. */
bool transition_state_advance(struct transition_state *state, int64_t time);

/* Whether frames follow the stage that is seen in this place of the drawn stack. */
bool transition_state_is_live(const struct transition_state *state, size_t place);
/* When something in view next jumps, or NEVER, by a clock whose stages have reached `time`. */
int64_t transition_state_next_step(const struct transition_state *state, int64_t time);
/* The middle of a change that has a video on either side, or else NEVER. */
int64_t transition_state_video_switch(const struct transition_state *state);
/* Whether the picture changes as time passes. */
bool transition_state_is_moving(const struct transition_state *state);
bool transition_state_shows_whole_stage(const struct transition_state *state);
/* Whether the screen is out of date even if time stands still. */
bool transition_state_needs_frame(const struct transition_state *state);

#endif
