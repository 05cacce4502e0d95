#ifndef DRAW_CLIP_H
#define DRAW_CLIP_H

#include "draw/polygon.h"

/* The part of a view that some of its quads are cut to. */
struct draw_clip {
	struct rect area;
	struct clip_faces faces; /* none if `area` is all there is to it */
	bool is_lifted;          /* to the screen, with its view */
};

/*
 * Leaves what `placement` puts inside `box`, between the depths of `volume`. Returns false, and
 * changes nothing, if that needs more faces than there is room for.
 */
bool draw_clip_narrow(struct draw_clip *clip, const struct affine *placement, struct rect box,
                      const struct clip_volume *volume);
/* `move` takes (X, Y, W) to another, and turns it by no more than quarters. */
void draw_clip_move(struct draw_clip *clip, const struct affine *move);
bool draw_clip_has(const struct draw_clip *clip, struct vec2 point);
/* What it leaves of `volume`. The result borrows from `clip`. */
struct clip_volume draw_clip_volume(const struct draw_clip *clip, struct clip_volume volume);

#endif
