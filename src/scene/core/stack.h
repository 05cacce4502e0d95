#ifndef SCENE_CORE_STACK_H
#define SCENE_CORE_STACK_H

#include "scene/core/stage.h"

#define MAX_STACK 9
#define MAX_OVERLAYS 16
#define STACK_PLACES (MAX_STACK + MAX_OVERLAYS)

/* Stages that lie on one another, with a reference to each. Zeroed, it shows black. */
struct stack {
	/* From the bottom, which alone may be NULL, to `top`. Overlays start at MAX_STACK. */
	struct stage *stages[STACK_PLACES];
	size_t top; /* of those beneath the overlays */
};

/* Makes `stack` a copy of `from`, or black if that is NULL. */
void stack_assign(struct stack *stack, const struct stack *from);
bool stack_has(const struct stack *stack, const struct stage *stage);
/* Whether the stage beneath this place shows through it. */
bool stack_is_see_through(const struct stack *stack, size_t index);
/* The place of the lowest stage that is seen. Those above it are drawn on its canvas. */
size_t stack_base(const struct stack *stack);
/* The next place under `index` whose stage is seen, or else STACK_PLACES. */
size_t stack_next_seen(const struct stack *stack, size_t index);
/* The place in which `stage` is seen, or else STACK_PLACES. */
size_t stack_find_seen(const struct stack *stack, const struct stage *stage);
/* A copy that has no references, no overlays, and that many fewer `pushes`. */
struct stack stack_beneath(const struct stack *stack, size_t pushes);

static inline bool place_is_overlay(size_t index)
{
	return index >= MAX_STACK;
}

static inline bool stack_has_overlays(const struct stack *stack)
{
	return stack->stages[MAX_STACK];
}

/* Both give NULL for black. */
static inline struct stage *stack_top(const struct stack *stack)
{
	return stack->stages[stack->top];
}

static inline struct stage *stack_bottom(const struct stack *stack)
{
	return stack->stages[stack_base(stack)];
}

/* The places of the stages that are seen, overlays included, from the top down. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define seen_for_each(index, stack) \
	for (size_t index = stack_next_seen(stack, STACK_PLACES); index < STACK_PLACES; \
	     index = stack_next_seen(stack, index))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
