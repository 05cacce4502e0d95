#ifndef FRAME_LOOK_H
#define FRAME_LOOK_H

#include "frame/layout.h"
#include "scene/core/stack.h"

/* Under the setting `effects`, all that a screen shows is drawn on one grid, for them to run on. */
struct look {
	const struct stage *bottom; /* may be NULL */
	struct object *effect;      /* for the output: the stage's own, or the setting's; or NULL */
	int width, height;
	struct affine placement; /* from the grid to the output */
	bool is_canvas;          /* the grid is that of `bottom` */
};

/*
 * `effects` holds the setting's chain. Of `stack`, only the overlays count. A `grid` that is not
 * zero fills the screen. Otherwise it is the canvas, extended as far as the overlays reach.
 */
struct look look_find(const struct stage *effects, const struct stage *bottom,
                      const struct stack *stack, const struct screen_shape *shape,
                      const int grid[static 2]);
/* Turns a map to the output into one to the grid. A NULL `look` leaves it as it is. */
struct affine look_on_grid(const struct look *look, struct affine placement);
/* Moves the list's screen views to its canvas, and then runs `effects` there unless it is NULL. */
void look_emit(const struct look *look, const struct stage *effects, struct draw_list *list);
/* Where the output shows what would be at `point` without `crt`'s curvature, or the reverse. */
struct vec2 look_bend(const struct look *look, struct vec2 point, bool undoes);

#endif
