#ifndef SCENE_EMIT_STAGE_H
#define SCENE_EMIT_STAGE_H

#include "scene/core/stack.h"

/* What emitting finds out about a stage, which holds until the stage changes. */
struct outlook {
	bool is_moving;    /* a node or an effect that is in view */
	int64_t next_step; /* the stage's time when something in view next jumps, or 0 */
};

/* Culls and sorts the stages that are seen into `list`, and fills in their places in `outlooks`. */
void stack_emit(const struct stack *stack, struct draw_list *list,
                struct outlook outlooks[static MAX_STACK]);

#endif
