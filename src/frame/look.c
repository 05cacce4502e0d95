#include "frame/look.h"

#include <string.h>

#include "scene/core/camera.h"
#include "scene/emit/emit.h"
#include "scene/emit/hit.h"

/* A canvas that is too fine for dots gets those of a pinball display, all over the screen. */
#define DOTS_ACROSS 128
#define DOTS_DOWN 32
#define LEAST_DOT 4

static struct object *last_for_output(const struct object *owner, struct object *found)
{
	list_for_each(struct object, effect, &owner->effects, link)
		if (effect_is_for_output(effect))
			found = effect;
	return found;
}

static struct object *find_effect(const struct stage *effects, const struct stage *bottom)
{
	struct object *found = last_for_output(&effects->object, NULL);
	if (!bottom)
		return found;
	camera_for_each(camera, bottom)
		found = last_for_output(&camera->object, found);
	return last_for_output(&bottom->object, found);
}

static void lay_grid(struct look *look, const struct screen_shape *shape, int cell, enum fit fit)
{
	bool is_turned = shape->quarter_turns % 2;
	cell = MAX(cell, howmany(MAX(shape->square_width, shape->height), MAX_TEXTURE_SIZE));
	look->width = MAX((is_turned ? shape->height : shape->square_width) / cell, 1);
	look->height = MAX((is_turned ? shape->square_width : shape->height) / cell, 1);
	look->placement = layout_on_screen(
		&(struct stage){ .width = look->width, .height = look->height, .fit = fit }, shape);
	look->is_canvas = false;
}

static void suit_dots(struct look *look, const struct screen_shape *shape)
{
	struct stage display = { .width = DOTS_ACROSS, .height = DOTS_DOWN };
	double cell = vec3_length(layout_on_screen(&display, shape).y);
	if (vec3_length(look->placement.y) < CLAMP(cell, 2, LEAST_DOT))
		lay_grid(look, shape, MAX((int)cell, LEAST_DOT), FIT_INTEGER);
}

/* The whole cells to add on each side of `size`, for the grid to reach from `start` to `end`. */
static int margin_for(double start, double end, int size)
{
	double gap = MAX(-start, end - size);
	return gap < 1 ? 0 : MIN((int)ceil(gap - 1e-6), (MAX_TEXTURE_SIZE - size) / 2);
}

static void reach(struct look *look, const struct stage *overlay, const struct screen_shape *shape)
{
	struct affine on_screen = layout_on_screen(overlay, shape);
	struct affine to_grid = look_on_grid(look, FLAT_PLACEMENT);
	struct rect area = affine_bounds(
		&to_grid, rect_intersect(affine_bounds(&on_screen, stage_canvas(overlay)),
	                                 (struct rect){ 0, 0, shape->width, shape->height }));
	int across = margin_for(area.x, area.x + area.width, look->width);
	int down = margin_for(area.y, area.y + area.height, look->height);
	look->placement.origin = affine_flat_point(&look->placement, -across, -down);
	look->width += 2 * across;
	look->height += 2 * down;
	look->is_canvas &= !across && !down;
}

struct look look_find(const struct stage *effects, const struct stage *bottom,
                      const struct stack *stack, const struct screen_shape *shape,
                      const int grid[static 2])
{
	struct look look = { bottom, find_effect(effects, bottom), .is_canvas = true };
	if (grid[0]) {
		struct stage stated = { .width = grid[0], .height = grid[1], .fit = FIT_STRETCH };
		return (struct look){
			bottom, look.effect, grid[0], grid[1], layout_on_screen(&stated, shape),
			false
		};
	}
	if (bottom) {
		look.width = bottom->width;
		look.height = bottom->height;
		look.placement = layout_on_screen(bottom, shape);
	} else {
		lay_grid(&look, shape, 1, FIT_STRETCH);
	}
	if (look.effect && strcmp(look.effect->type->name, "dot_matrix") == 0)
		suit_dots(&look, shape);
	for (size_t i = MAX_STACK; i < STACK_PLACES && stack->stages[i]; i++)
		reach(&look, stack->stages[i], shape);
	return look;
}

static struct vec3 unplace(const struct affine *grid, struct vec3 v, double w)
{
	return (struct vec3){ vec3_dot(v, grid->x) / vec3_dot(grid->x, grid->x),
		              vec3_dot(v, grid->y) / vec3_dot(grid->y, grid->y), w };
}

struct affine look_on_grid(const struct look *look, struct affine placement)
{
	if (!look)
		return placement;
	const struct affine *grid = &look->placement;
	return (struct affine){ unplace(grid, placement.x, 0), unplace(grid, placement.y, 0),
		                .origin = unplace(
					grid, vec3_subtract(placement.origin, grid->origin), 1) };
}

void look_emit(const struct look *look, const struct stage *effects, struct draw_list *list)
{
	array_for_each(view, &list->screen_views)
		*array_push(&list->views) = *view;
	list->screen_views.count = 0;
	list->output_effect = (struct draw_pass){ 0 };
	list->dither |= look->bottom && look->bottom->dither;
	if (!effects)
		return;
	struct rect area = { 0, 0, list->width, list->height };
	struct chain chain = { list, &effects->object.effects, .time = effects->time,
		               .fills_view = true };
	if (chain_has_passes(&chain)) {
		chain_measure(&chain, (struct vec2){ area.width, area.height }, 1);
		struct paint picture = emit_composed(&chain, 0, area, list->background);
		emit_filled_view(list, area,
		                 (struct draw_quad){ .paint = chain_emit(&chain, picture, true) });
	}
	if (look->effect)
		chain_emit_output_effect(list, look->effect->parent, stage_of(look->effect)->time);
}

struct vec2 look_bend(const struct look *look, struct vec2 point, bool undoes)
{
	if (!look->effect || strcmp(look->effect->type->name, "crt") != 0)
		return point;
	struct affine to_grid = look_on_grid(look, FLAT_PLACEMENT);
	struct vec3 at = affine_flat_point(&to_grid, point.x, point.y);
	/* The stage's own curvature works on its canvas, which the grid is stretched over. */
	const struct stage *owner = stage_of(look->effect);
	struct vec2 scale = { (double)owner->width / look->width,
		              (double)owner->height / look->height };
	point = (undoes ? stage_undo_curvature : stage_apply_curvature)(
		owner, (struct vec2){ at.x * scale.x, at.y * scale.y });
	at = affine_flat_point(&look->placement, point.x / scale.x, point.y / scale.y);
	return (struct vec2){ at.x, at.y };
}
