/* Goes through the quads of a view in order, layer by layer, each within its clip. */
#include "render/drawer/views.h"

#include "render/drawer/fill.h"

/* `move`, which may be NULL, has been applied to the quad but not to its clip. */
static void draw_quad(struct drawer *drawer, const struct draw_quad *quad,
                      const struct affine *move)
{
	if (!quad->clip) {
		drawer_fill_quad(drawer, quad);
		return;
	}
	struct clip_volume whole = drawer->volume;
	struct draw_clip clip = *draw_quad_clip(drawer->list, quad);
	if (move)
		draw_clip_move(&clip, move);
	drawer->volume = draw_clip_volume(&clip, whole);
	drawer_fill_quad(drawer, quad);
	drawer->volume = whole;
}

static void draw_moved(struct drawer *drawer, struct draw_quad quad, const struct affine *move)
{
	quad.placement = affine_compose(move, &quad.placement);
	draw_quad(drawer, &quad, move);
}

/* Draws what is solid of the layer's meshes, if that comes first. Returns where the layer ends. */
static size_t begin_layer(struct drawer *drawer, const struct draw_view *view, size_t first,
                          const struct affine *move)
{
	struct meshes *meshes = &drawer->meshes;
	size_t end = meshes_begin_layer(meshes, drawer->list, view, first, &drawer->volume);
	/* Nearest first, so that what they hide is not shaded. */
	for (size_t i = end; meshes->is_early && i-- > first;) {
		const struct draw_quad *quad = draw_view_quad(drawer->list, view, i);
		if (quad->paint.fill == FILL_MESH)
			draw_moved(drawer, *quad, move ? move : &AFFINE_IDENTITY);
	}
	meshes->is_early = false;
	return end;
}

/* With `bounds`, it leaves out the quads that lie outside the batch's clip. */
static void draw_view(struct drawer *drawer, const struct draw_view *view,
                      const struct affine *move, const struct box *bounds)
{
	drawer->volume = view->volume;
	if (move) {
		struct affine flat = affine_compose(move, &FLAT_PLACEMENT);
		drawer->volume.area = affine_bounds(&flat, view->volume.area);
	}
	batch_set_fog(drawer->batch, &view->fog);
	struct box clip = drawer->batch->clip;
	for (size_t i = 0, layer_end = 0; i < view->count; i++) {
		if (i == layer_end)
			layer_end = begin_layer(drawer, view, i, move);
		const struct draw_quad *quad = draw_view_quad(drawer->list, view, i);
		if (move)
			draw_moved(drawer, *quad, move);
		else if (!bounds || box_area(box_intersect(bounds[view->first + i], clip)) > 0)
			draw_quad(drawer, quad, NULL);
	}
	meshes_end_layer(&drawer->meshes);
}

void drawer_draw_view(struct drawer *drawer, const struct draw_view *view,
                      const struct affine *move)
{
	draw_view(drawer, view, move, NULL);
}

void drawer_draw_view_in_clip(struct drawer *drawer, const struct draw_view *view,
                              const struct box *bounds)
{
	draw_view(drawer, view, NULL, bounds);
}

void drawer_draw_picture(struct drawer *drawer, size_t index)
{
	const struct draw_picture *picture = &drawer->list->pictures.items[index];
	struct rect box = rect_from_box(plan_slot(&drawer->plan, index)->box);
	if (picture->is_result) {
		struct rect texels = { 0, 0, picture->width, picture->height };
		drawer_fill(drawer, box,
		            (struct paint){ .fill = FILL_PASS,
		                            .color = COLOR_WHITE,
		                            .index = picture->pass,
		                            .source = rect_grow(texels, picture->padding) });
		return;
	}

	/* A page is cleared before its first picture, and no box is handed out twice. */
	if (picture->background.a > 0)
		drawer_fill(drawer, box, (struct paint){ .color = picture->background });
	struct rect unit = rect_map((struct rect){ 0, 0, 1, 1 }, picture->area, box);
	struct affine move = { .x.x = unit.width, .y.y = unit.height, .z = { unit.x, unit.y, 1 } };
	for (size_t i = 0; i < picture->view_count; i++)
		drawer_draw_view(
			drawer, &drawer->list->picture_views.items[picture->first_view + i], &move);
}
