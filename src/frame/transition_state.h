#ifndef FRAME_TRANSITION_STATE_H
#define FRAME_TRANSITION_STATE_H

#include "frame/compositor.h"
#include "frame/transition_run.h"

enum phase {
	PHASE_STAGE,   /* the stage is drawn as it is */
	PHASE_OUT,     /* a picture is being covered */
	PHASE_COVERED, /* after a lone `out` */
	PHASE_IN,      /* the stage is taking the place of the cover or of a picture */
};

/* A stage as the latest frame found it. */
struct drawn_stage {
	unsigned revision;
	int64_t time;
	struct outlook outlook;
};

/* What the next frame of one screen holds: its stages, or a transition in progress. */
struct transition_state {
	/* These two are set by the user, and the rest starts zeroed. */
	struct compositor *compositor;
	const struct scene_clock *clock;
	struct box screen;  /* the output's, when it was last followed */
	struct stack stack; /* that shows, or will once the transition allows */
	enum phase phase;
	bool dirty;
	struct drawn_stage drawn[STACK_PLACES];

	struct transition_options options; /* without their mask, which is in `run` */
	struct transition_run run;         /* empty in PHASE_STAGE */
	double written_progress;           /* of the run in the latest frame, or else NAN */
	bool is_stage_change;              /* an `in` follows any `out` */
	int64_t time;                      /* up to which `run` has been updated */
	int64_t run_left;
	int frames_to_hold;
	/* The stages whose time stands still for the transition: the old top one, and the new. */
	struct stage *held_leaving, *held_arriving;
	/* Whether the run's still of the stage is taken anew: by `live`, or for a video. */
	bool is_live;
	unsigned still_revision;
	bool is_still_unfinished;
	struct stack live_leaving; /* that stage, in the first half of a change */
	struct stack late_leaving; /* while its still awaits frames of an animation */
	struct still *spare;       /* that each of those is taken into */

	size_t lifted; /* so many of the top pushes lie over the transition, as overlays do */
	/* The GPU mixes this fade or crossfade, and draws these pictures with no still. */
	bool is_mixed, mixes_leaving, mixes_arriving;
	struct still *written; /* the kernel's frame, while anything lies over it */
	struct resource *leaving_palette;
};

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

/* The stages that frames are drawn from, or will be. */
const struct stack *transition_state_drawn_stack(const struct transition_state *state);
/* Whether frames follow the stage that is seen in this place of those. */
bool transition_state_is_live(const struct transition_state *state, size_t place);
/* When something in view next jumps, or NEVER, by a clock whose stages have reached `time`. */
int64_t transition_state_next_step(const struct transition_state *state, int64_t time);
/* Whether the picture changes as time passes. */
bool transition_state_is_moving(const struct transition_state *state);
bool transition_state_shows_whole_stage(const struct transition_state *state);
/* Whether the last frame showed the stack without some text that is still being laid out. */
bool transition_state_is_unfinished(const struct transition_state *state);
/* Whether the screen is out of date even if time stands still. */
bool transition_state_needs_frame(const struct transition_state *state);
/* A new still of what is on the screen, even half of a transition, or would be if it were on. */
struct still *transition_state_capture(struct transition_state *state);
/* Makes the output's next frame, ready to commit. */
enum composed transition_state_compose(struct transition_state *state, struct output_state *frame,
                                       struct error *error);

#endif
