#ifndef FRAME_TRANSITION_RUN_H
#define FRAME_TRANSITION_RUN_H

#include "frame/still.h"
#include "frame/transition_options.h"

/*
 * One run of a kernel from a picture to another, with the stills that it reads. Scanout memory is
 * only ever written. Empty when zeroed.
 */
struct transition_run {
	struct scanstage_transition timer;
	struct scanstage_transition at_start;
	enum scanstage_direction direction;
	double ms;
	int easing;
	struct scanout scanout; /* of its frames, and of all its stills */
	/* Stills that it owns. If `before` or `after` is NULL, that end is the cover colour. */
	struct still *before, *after, *mask;
};

/* Leaves it empty. */
void transition_run_finish(struct transition_run *run);

/* Starts from time 0, and keeps the stills. Allocates nothing. transition_run_place must follow. */
void transition_run_start(struct transition_run *run, const struct transition_options *options,
                          enum scanstage_direction direction, double ms, int quarter_turns);
/* Tells it where the canvas lies on the screen, again whenever its scanout has changed. */
void transition_run_place(struct transition_run *run, const struct transition_options *options,
                          const struct affine *placement, double pixel_aspect);

/* Takes another scanout. The stills keep their place on the screen, unless it `stretches` them. */
void transition_run_move(struct transition_run *run, struct scanout scanout, bool stretches);
/* Makes one of its stills show `*picture`. That may be taken, or exchanged for another still. */
void transition_run_take(struct transition_run *run, struct still **still, struct still **picture);

/* How far it has come, from 0 to 1, with its easing. */
double transition_run_weight(const struct transition_run *run);
/* Writes its present picture. Allocates nothing. */
void transition_run_write(const struct transition_run *run, const struct scanstage_buffer *to);

/*
 * At time 0, where `before` is all one colour: drops it for the cover colour itself, so that a
 * palette can fade in. Not if that would show, as when the two palettes' nearest entries differ.
 */
void transition_run_prefer_bare_cover(struct transition_run *run);

#endif
