#include "scene/nodes/parts.h"

static double repeat_over(double *start, double *size, double seen_start, double seen_size)
{
	double first = floor((seen_start - *start) / *size);
	double count = ceil((seen_start + seen_size - *start) / *size) - first;
	*start += first * *size;
	*size *= count;
	return count;
}

void quad_repeat_over(struct draw_quad *quad, struct rect seen)
{
	struct rect *shape = &quad->shape;
	quad->tiles = (struct vec2){ 1, 1 };
	if (quad->repeat & REPEAT_X)
		quad->tiles.x = repeat_over(&shape->x, &shape->width, seen.x, seen.width);
	if (quad->repeat & REPEAT_Y)
		quad->tiles.y = repeat_over(&shape->y, &shape->height, seen.y, seen.height);
}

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
	if (quad->paint.fill == FILL_IMAGE && quad->paint.image->stream)
		placed.paint.image =
			draw_list_cue(parts->list, quad->paint.image, parts->moment->cue);
	placed.fogless = parts->fogless;
	draw_list_add(parts->list, &placed, parts->layer, parts->depth);
}

void parts_add_deep(const struct parts *parts, const struct draw_quad *quad,
                    const struct affine *transform)
{
	struct parts deep = *parts;
	deep.depth += vec3_dot(parts->recession, transform->origin);
	parts_add(&deep, quad, transform);
}

bool parts_find_eye(const struct parts *parts, struct vec3 *eye)
{
	struct affine back;
	if (!affine_invert(&parts->placement, &back))
		return false;
	*eye = back.origin;
	return true;
}

void parts_face_eye(const struct parts *parts, struct affine *transform)
{
	struct affine back;
	if (!affine_invert(&parts->placement, &back))
		return;
	transform->x = vec3_scale(back.x, 1 / vec3_length(back.x));
	transform->y = vec3_scale(back.y, 1 / vec3_length(back.y));
}
