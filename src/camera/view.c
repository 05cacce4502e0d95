#include "camera/view.h"

void view_init_2d(struct view *view, struct rect viewport, struct vec2 corner)
{
	*view = (struct view){
		.projection = { .x = { 1, 0, 0 },
		                .y = { 0, 1, 0 },
		                .origin = { viewport.x - round(corner.x),
		                            viewport.y - round(corner.y), 1 } },
		.volume = { viewport, 0, 2 },
	};
}

bool view_may_show(const struct view *view, const struct affine *transform, struct rect shape)
{
	struct affine placement = affine_compose(&view->projection, transform);
	struct vec3 center = affine_flat_point(&placement, shape.x + shape.width / 2,
	                                       shape.y + shape.height / 2);
	double width = fabs(placement.x.x) * shape.width + fabs(placement.y.x) * shape.height;
	double height = fabs(placement.x.y) * shape.width + fabs(placement.y.y) * shape.height;
	struct rect bounds = { center.x - width / 2, center.y - height / 2, width, height };
	return !rect_is_empty(rect_intersect(bounds, view->volume.area));
}
