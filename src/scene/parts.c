#include "scene/parts.h"

void parts_add(struct parts *parts, const struct draw_quad *quad, const struct affine *transform)
{
	parts->list->steps++;
	if (rect_is_empty(quad->shape) || draw_list_is_full(parts->list))
		return;
	struct draw_quad placed = *quad;
	placed.placement =
		transform ? affine_compose(&parts->placement, transform) : parts->placement;
	placed.paint.color =
		color_premultiply(color_multiply(quad->paint.color, parts->tint), parts->alpha);
	if (quad->blend == BLEND_NORMAL)
		placed.blend = parts->blend;
	placed.fogless = parts->fogless;
	draw_list_add(parts->list, &placed, parts->layer, parts->depth);
}
