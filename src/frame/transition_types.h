#ifndef FRAME_TRANSITION_TYPES_H
#define FRAME_TRANSITION_TYPES_H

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
	int64_t time;                      /* up to which `run` has been updated */
	int64_t run_left;
	int frames_to_hold;
	bool is_stage_change; /* an `in` follows any `out` */
	/* The stages whose time stands still for the transition: the old top one, and the new. */
	struct stage *held_leaving, *held_arriving;
	/* Whether the run's still of the stage is taken anew: by `live`, or for a video. */
	bool is_live;
	bool is_still_unfinished;
	unsigned still_revision;
	struct stack live_leaving; /* that stage, in the first half of a change */
	struct stack late_leaving; /* while its still awaits frames of an animation */
	struct still *spare;       /* that each of those is taken into */

	size_t lifted; /* so many of the top pushes lie over the transition, as overlays do */
	/* The GPU mixes this fade or crossfade, and draws these pictures with no still. */
	bool is_mixed, mixes_leaving, mixes_arriving;
	/* The stills are from before the setting `effects`, which then run on each frame. */
	bool is_bare;
	struct still *written; /* the kernel's frame, while anything lies over it */
	struct resource *leaving_palette;
	struct stage *leaving_bottom; /* with a reference; may be NULL */
};

/* The stages that frames are drawn from, or will be. */
static inline const struct stack *transition_state_drawn_stack(const struct transition_state *state)
{
	return stack_top(&state->live_leaving) ? &state->live_leaving : &state->stack;
}

#endif
