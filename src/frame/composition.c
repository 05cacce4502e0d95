#include "frame/composition.h"

#define MAX_HALVINGS 8

/* What screen views are placed on: the output, or the grid of a look. */
struct target {
	const struct screen_shape *shape;
	const struct look *look;
};

static struct affine place(const struct stage *stage, const struct target *target)
{
	return look_on_grid(target->look, layout_on_screen(stage, target->shape));
}

static void reset(struct draw_list *list, const struct look *look, struct color background)
{
	draw_list_reset(list, look ? look->width : 1, look ? look->height : 1, background);
}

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

static struct outlook emit_side(struct mix_side side, const struct target *target,
                                struct draw_list *list, double opacity, bool is_lowest)
{
	struct affine placement = look_on_grid(target->look, FLAT_PLACEMENT);
	if (side.still)
		still_emit(side.still, list,
		           (struct box){ 0, 0, target->shape->width, target->shape->height },
		           &placement, opacity, is_lowest);
	if (!side.stage)
		return (struct outlook){ 0 };
	struct screen_layer layer = { place(side.stage, target), background_of(side, COLOR_BLACK),
		                      opacity, is_lowest };
	return stage_emit_layer(side.stage, list, &layer);
}

/* In the place that it has on the canvas beneath it. */
static struct outlook emit_lifted(const struct stage *stage, const struct stage *bottom,
                                  const struct target *target, struct draw_list *list)
{
	struct affine below = place(bottom, target);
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

static void emit_mix(const struct mix *mix, const struct stack *stack, const struct target *target,
                     struct draw_list *list, struct outlook *outlooks)
{
	reset(list, target->look, background_of(mix->under, mix->cover));
	list->palette = mix->palette;
	emit_side(mix->under, target, list, 1, true);
	if (mix->opacity > 0)
		emit_side(mix->over, target, list, mix->opacity, false);
	for (size_t i = stack->top + 1 - MIN(mix->lifted, stack->top); i <= stack->top; i++)
		outlooks[i] = emit_lifted(stack->stages[i], stack_bottom(stack), target, list);
}

/* For a grid that is not the canvas. */
static void emit_layers(const struct stack *stack, const struct target *target,
                        struct draw_list *list, struct outlook *outlooks)
{
	struct mix_side bottom = { .stage = stack_bottom(stack) };
	size_t base = stack_base(stack);
	reset(list, target->look, COLOR_BLACK);
	list->palette = bottom.stage ? palette_from_resource(bottom.stage->palette.content) : NULL;
	outlooks[base] = emit_side(bottom, target, list, 1, false);
	for (size_t i = base + 1; i <= stack->top; i++)
		outlooks[i] = emit_lifted(stack->stages[i], bottom.stage, target, list);
}

static const struct stage *emit_beneath(const struct composition *composition,
                                        const struct target *target, bool needs_canvas,
                                        struct draw_list *list, struct outlook *outlooks)
{
	const struct stack *stack = composition->stack;
	if (composition->mix) {
		emit_mix(composition->mix, stack, target, list, outlooks);
		return NULL;
	}
	if (target->look && !target->look->is_canvas) {
		emit_layers(stack, target, list, outlooks);
		return stack_bottom(stack);
	}
	/* All of it changes with each frame, and a canvas would only double the work. */
	struct mix_side lone = { .stage = stack_lone_picture(stack) };
	if (lone.stage && lone.stage->drifts && !needs_canvas && !target->look) {
		draw_list_reset(list, 1, 1, background_of(lone, COLOR_BLACK));
		outlooks[stack->top] = emit_side(lone, target, list, 1, true);
		return NULL;
	}
	stack_emit(stack, list, outlooks);
	return stack_bottom(stack);
}

static void emit_overlays(const struct stack *stack, const struct target *target,
                          struct draw_list *list, struct outlook *outlooks)
{
	for (size_t i = MAX_STACK; i < STACK_PLACES && stack->stages[i]; i++) {
		const struct stage *stage = stack->stages[i];
		struct screen_layer layer = { place(stage, target), stage_overlay_background(stage),
			                      .opacity = 1 };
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
	const struct target *target = &(struct target){ shape, composition->look };
	const struct stage *stage;
	do {
		stage = emit_beneath(composition, target, needs_canvas, list, outlooks);
		emit_overlays(composition->stack, target, list, outlooks);
		if (target->look)
			look_emit(target->look, composition->is_bare ? NULL : composition->effects,
			          list);
	} while ((list->picture_texels > PICTURE_BUDGET || list->pass_texels > PASS_BUDGET) &&
	         ++list->budget_halvings + list->picture_halvings <= MAX_HALVINGS);
	/* Only now, so that the frames that are still wanted never went. */
	draw_list_release(list, held_before);
	return stage;
}
