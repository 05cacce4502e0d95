#include "frame/composition.h"

#define MAX_HALVINGS 8

struct stage *stack_lone_picture(const struct stack *stack)
{
	struct stage *stage = stack_top(stack);
	bool is_lone = stage && stack_base(stack) == stack->top;
	return is_lone && (stage->drifts || !rect_is_empty(stage->solid)) ? stage : NULL;
}

static struct color background_of(struct mix_side side, struct color otherwise)
{
	return side.stage   ? color_over(side.stage->background, COLOR_BLACK)
	       : side.still ? COLOR_BLACK
	                    : otherwise;
}

static struct outlook emit_side(struct mix_side side, const struct screen_shape *shape,
                                struct draw_list *list, double opacity, bool is_lowest)
{
	if (side.still)
		still_emit(side.still, list, (struct box){ 0, 0, shape->width, shape->height },
		           opacity, is_lowest);
	if (!side.stage)
		return (struct outlook){ 0 };
	struct screen_layer layer = { layout_on_screen(side.stage, shape),
		                      background_of(side, COLOR_BLACK), opacity, is_lowest };
	return stage_emit_layer(side.stage, list, &layer);
}

/* In the place that it has on the canvas beneath it. */
static struct outlook emit_lifted(const struct stage *stage, const struct stage *bottom,
                                  const struct screen_shape *shape, struct draw_list *list)
{
	struct affine below = layout_on_screen(bottom, shape);
	struct rect area = stage_area_on(stage, bottom);
	struct screen_layer layer = {
		.placement = { .x = vec3_scale(below.x, area.width / stage->width),
		               .y = vec3_scale(below.y, area.height / stage->height),
		               .origin = affine_flat_point(&below, area.x, area.y) },
		.background = stage->background,
		.opacity = 1,
	};
	return stage_emit_layer(stage, list, &layer);
}

static void emit_mix(const struct mix *mix, const struct stack *stack,
                     const struct screen_shape *shape, struct draw_list *list,
                     struct outlook *outlooks)
{
	draw_list_reset(list, 1, 1, background_of(mix->under, mix->cover));
	list->palette = mix->palette;
	emit_side(mix->under, shape, list, 1, true);
	if (mix->opacity > 0)
		emit_side(mix->over, shape, list, mix->opacity, false);
	for (size_t i = stack->top + 1 - MIN(mix->lifted, stack->top); i <= stack->top; i++)
		outlooks[i] = emit_lifted(stack->stages[i], stack_bottom(stack), shape, list);
}

static const struct stage *emit_beneath(const struct composition *composition,
                                        const struct screen_shape *shape, bool needs_canvas,
                                        struct draw_list *list, struct outlook *outlooks)
{
	const struct stack *stack = composition->stack;
	if (composition->mix) {
		emit_mix(composition->mix, stack, shape, list, outlooks);
		return NULL;
	}
	/* All of it changes with each frame, and a canvas would only double the work. */
	struct mix_side lone = { .stage = stack_lone_picture(stack) };
	if (lone.stage && lone.stage->drifts && !needs_canvas) {
		draw_list_reset(list, 1, 1, background_of(lone, COLOR_BLACK));
		outlooks[stack->top] = emit_side(lone, shape, list, 1, true);
		return NULL;
	}
	stack_emit(stack, list, outlooks);
	return stack_bottom(stack);
}

static void emit_overlays(const struct stack *stack, const struct screen_shape *shape,
                          struct draw_list *list, struct outlook *outlooks)
{
	for (size_t i = MAX_STACK; i < STACK_PLACES && stack->stages[i]; i++) {
		const struct stage *stage = stack->stages[i];
		struct screen_layer layer = { layout_on_screen(stage, shape),
			                      stage_overlay_background(stage), .opacity = 1 };
		outlooks[i] = stage_emit_layer(stage, list, &layer);
	}
}

const struct stage *composition_emit(const struct composition *composition,
                                     const struct screen_shape *shape, bool needs_canvas,
                                     struct draw_list *list,
                                     struct outlook outlooks[static STACK_PLACES])
{
	list->is_unfinished = false;
	list->time_preparing = 0;
	list->budget_halvings = 0;
	size_t held_before = list->held.count;
	const struct stage *stage;
	do {
		stage = emit_beneath(composition, shape, needs_canvas, list, outlooks);
		emit_overlays(composition->stack, shape, list, outlooks);
	} while ((list->picture_texels > PICTURE_BUDGET || list->pass_texels > PASS_BUDGET) &&
	         ++list->budget_halvings + list->picture_halvings <= MAX_HALVINGS);
	/* Only now, so that the frames that are still wanted never went. */
	draw_list_release(list, held_before);
	return stage;
}
