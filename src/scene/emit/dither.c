/* By default only photographs are dithered, so that art, text and flat colours stay as they are. */
#include "scene/emit/emit.h"

static bool can_dither_itself(const struct draw_view *view, const struct draw_quad *quad)
{
	struct color color = quad->paint.color;
	bool is_tinted = color.r != color.a || color.g != color.a || color.b != color.a;
	bool is_flat = quad->placement.x.z == 0 && quad->placement.y.z == 0;
	return (quad->paint.fill == FILL_IMAGE || quad->paint.fill == FILL_PICTURE) && !is_tinted &&
	       is_flat && !quad->repeat && quad->blend == BLEND_NORMAL && !view->fog.color.a;
}

static void mark(struct draw_list *list, size_t start, bool marks_all)
{
	for (size_t i = start; i < list->views.count; i++) {
		const struct draw_view *view = &list->views.items[i];
		for (size_t j = 0; j < view->count; j++) {
			struct draw_quad *quad = draw_view_quad(list, view, j);
			quad->dithers = can_dither_itself(view, quad) &&
			                (marks_all || draw_quad_shows_photograph(list, quad));
		}
	}
}

void emit_canvas_dither(const struct stage *stage, struct draw_list *list)
{
	list->dither = stage->dither;
	if (stage->dither || stage->has_dither || !list->has_photograph)
		return;
	struct color background = list->background;
	bool has_others = background.r | background.g | background.b;
	bool has_any = false, all_can = !list->is_indexed;
	array_for_each(view, &list->views) {
		for (size_t i = 0; i < view->count; i++) {
			const struct draw_quad *quad = draw_view_quad(list, view, i);
			bool is_photograph = draw_quad_shows_photograph(list, quad);
			has_any |= is_photograph;
			has_others |= !is_photograph;
			all_can &= !is_photograph || can_dither_itself(view, quad);
		}
	}
	if (has_others && all_can)
		mark(list, 0, false);
	else
		list->dither = has_any;
}

void emit_layer_dither(const struct stage *stage, struct draw_list *list, size_t start)
{
	if (stage->dither || (!stage->has_dither && list->has_photograph))
		mark(list, start, stage->dither);
}
