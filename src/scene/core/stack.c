#include "scene/core/stack.h"

void stack_assign(struct stack *stack, const struct stack *from)
{
	struct stack old = *stack;
	*stack = from ? *from : (struct stack){ 0 };
	for (size_t i = 0; i < STACK_PLACES; i++)
		object_ref((struct object *)stack->stages[i]);
	for (size_t i = 0; i < STACK_PLACES; i++)
		object_unref((struct object *)old.stages[i]);
}

bool stack_has(const struct stack *stack, const struct stage *stage)
{
	for (size_t i = 0; i < STACK_PLACES; i++)
		if (stack->stages[i] == stage)
			return true;
	return false;
}

/* One that is the bottom as well does not lie on itself. */
bool stack_is_see_through(const struct stack *stack, size_t index)
{
	const struct stage *stage = stack->stages[index];
	return stage != stack->stages[0] && stage->background.a < 255 && stack->stages[index - 1];
}

size_t stack_base(const struct stack *stack)
{
	size_t index = stack->top;
	while (stack_is_see_through(stack, index))
		index--;
	return index;
}

size_t stack_next_seen(const struct stack *stack, size_t index)
{
	if (!stack_has_overlays(stack))
		index = MIN(index, stack->top + 1);
	for (size_t base = stack_base(stack); index-- > base;)
		if (stack->stages[index])
			return index;
	return STACK_PLACES;
}

size_t stack_find_seen(const struct stack *stack, const struct stage *stage)
{
	seen_for_each(i, stack)
		if (stack->stages[i] == stage)
			return i;
	return STACK_PLACES;
}

struct stack stack_beneath(const struct stack *stack, size_t pushes)
{
	struct stack beneath = { .top = stack->top - MIN(pushes, stack->top) };
	for (size_t i = 0; i <= beneath.top; i++)
		beneath.stages[i] = stack->stages[i];
	return beneath;
}
