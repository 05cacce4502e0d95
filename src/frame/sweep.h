#ifndef FRAME_SWEEP_H
#define FRAME_SWEEP_H

#include "frame/still.h"
#include "frame/transition_options.h"

/*
 * One run of a kernel from a picture to another, with the stills that it reads. Scanout memory is
 * only ever written. A zeroed sweep is empty.
 */
struct sweep {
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
void sweep_finish(struct sweep *sweep);

/* Starts from time 0, and keeps the stills. Allocates nothing. sweep_place must follow. */
void sweep_start(struct sweep *sweep, const struct transition_options *options,
                 enum scanstage_direction direction, double ms, int quarter_turns);
/* Tells it where the canvas lies on the screen, again whenever its scanout has changed. */
void sweep_place(struct sweep *sweep, const struct transition_options *options,
                 const struct affine *placement, double pixel_aspect);

/* Takes another scanout. The stills keep their place on the screen, unless it `stretches` them. */
void sweep_move(struct sweep *sweep, struct scanout scanout, bool stretches);
/* Makes one of its stills show `*picture`. That may be taken, or exchanged for another still. */
void sweep_take(struct sweep *sweep, struct still **still, struct still **picture);

/* Writes its present picture. Allocates nothing. */
void sweep_write(const struct sweep *sweep, const struct scanstage_buffer *to);

/*
 * At time 0, where `before` is all one colour: drops it for the cover colour itself, so that a
 * palette can fade in. Not if that would show, as when the two palettes' nearest entries differ.
 */
void sweep_prefer_bare_cover(struct sweep *sweep);

#endif
