#ifndef SCENE_EMIT_STAGE_H
#define SCENE_EMIT_STAGE_H

#include "scene/core/stack.h"

/* What emitting finds out about a stage, which holds until the stage changes. */
struct outlook {
	bool is_moving;    /* a node or an effect that is in view */
	int64_t next_step; /* the stage's time when something in view next jumps, or 0 */
};

/*
 * Starts `list` anew, culls and sorts the stages that are seen beneath the overlays onto its
 * canvas, and fills in their places in `outlooks`.
 */
void stack_emit(const struct stack *stack, struct draw_list *list,
                struct outlook outlooks[static MAX_STACK]);

/* How a stage lies on the screen, over what the list has so far. */
struct screen_layer {
	struct affine placement; /* from its canvas to the output */
	struct color background;
	double opacity;
	bool is_lowest; /* it is opaque, and has only the list's background, its own, beneath it */
};

struct outlook stage_emit_layer(const struct stage *stage, struct draw_list *list,
                                const struct screen_layer *layer);

#endif
