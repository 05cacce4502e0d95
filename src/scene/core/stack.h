#ifndef SCENE_CORE_STACK_H
#define SCENE_CORE_STACK_H

#include "scene/core/stage.h"

#define MAX_STACK 9

/* Stages that lie on one another, with a reference to each. Zeroed, it shows black. */
struct stack {
	struct stage *stages[MAX_STACK]; /* from the bottom, which alone may be NULL */
	size_t top;
};

/* Makes `stack` a copy of `from`, or black if that is NULL. */
void stack_assign(struct stack *stack, const struct stack *from);
bool stack_has(const struct stack *stack, const struct stage *stage);
/* Whether the stage beneath this place shows through it. */
bool stack_is_see_through(const struct stack *stack, size_t index);
/* The place of the lowest stage that is seen. Those above it are drawn on its canvas. */
size_t stack_base(const struct stack *stack);

/* Both give NULL for black. */
static inline struct stage *stack_top(const struct stack *stack)
{
	return stack->stages[stack->top];
}

static inline struct stage *stack_bottom(const struct stack *stack)
{
	return stack->stages[stack_base(stack)];
}

/* The places of the stages that are seen, from the top down. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define seen_for_each(index, stack) \
	for (size_t index = (stack)->top + !!stack_top(stack); index-- > stack_base(stack);)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
