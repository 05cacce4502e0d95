#ifndef FRAME_SWEEP_H
#define FRAME_SWEEP_H

#include "frame/transition_options.h"

/*
 * One run of a kernel from a picture to another, with the stills that it reads. Scanout memory is
 * only ever written. A zeroed sweep is empty.
 */
struct sweep {
	struct scanstage_transition timer;
	struct scanstage_transition at_start;
	double ms;
	int easing;
	/* Stills that it owns. If `before` or `after` is NULL, that end is the cover colour. */
	struct scanstage_buffer *before, *after, *mask;
};

/* Leaves it empty. */
void sweep_finish(struct sweep *sweep);

/* Starts from time 0, and keeps the stills. Allocates nothing. */
void sweep_start(struct sweep *sweep, const struct transition_options *options,
                 enum scanstage_direction direction, double ms, const struct affine *placement,
                 int quarter_turns, double pixel_aspect);

/* Stretches its stills to that size. */
void sweep_resize(struct sweep *sweep, int width, int height);

/* Writes its present picture. Allocates nothing. */
void sweep_write(const struct sweep *sweep, const struct scanstage_buffer *to);

/*
 * At time 0, where `before` is all one colour: drops it for the cover colour itself, so that a
 * palette can fade in. Not if that would show, as when the two palettes' nearest entries differ.
 */
void sweep_prefer_bare_cover(struct sweep *sweep);

#endif
