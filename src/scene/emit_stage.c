/* Lays out a stage's frame: each camera's world and its lighting, then the HUD, then the fades. */
#include "scene/camera.h"
#include "scene/emit.h"

/* Adds a quad that covers `area` of the target, over what the open view has so far. */
static void cover(struct draw_list *list, struct rect area, struct draw_quad quad)
{
	quad.placement = FLAT_PLACEMENT;
	quad.shape = area;
	draw_list_add(list, &quad, 0, 0);
}

static void fill_view(struct draw_list *list, struct rect area, struct draw_quad quad)
{
	size_t start = draw_list_begin_view(list);
	cover(list, area, quad);
	draw_list_show(list, draw_list_end_view(list, start, &FLAT_VOLUME(area)));
}

/* Moves a view so that the top left of its area is the origin. */
static void move_to_origin(struct view *view)
{
	struct rect *area = &view->volume.area;
	struct affine move = AFFINE_IDENTITY;
	move.z = (struct vec3){ -area->x, -area->y, 1 };
	view->projection = affine_compose(&move, &view->projection);
	area->x = area->y = 0;
}

/* The lights are gathered in a picture that starts as the ambient colour and multiplies the view.
 */
static void emit_lighting(struct draw_list *list, const struct stage *stage, struct view view)
{
	struct color ambient = color_over(stage->ambient, COLOR_WHITE);
	if ((ambient.r & ambient.g & ambient.b) == 255)
		return;

	struct rect area = view.volume.area;
	struct view flat;
	view_init_flat(&flat, area);
	move_to_origin(&flat);
	move_to_origin(&view);

	size_t start = draw_list_begin_view(list);
	struct walk walk = { .list = list, .view = &view, .lights = true };
	emit_nodes(&walk, stage);
	if (walk.met_floating) {
		/* Their W of 1 must lie between near and far, and scaling all three moves nothing.
		 */
		struct affine deepen = AFFINE_IDENTITY;
		deepen.x.x = deepen.y.y = deepen.z.z = (view.volume.near + view.volume.far) / 2;
		flat.projection = affine_compose(&deepen, &flat.projection);
		emit_nodes(&(struct walk){ list, &flat, .floating = true, .lights = true }, stage);
	}
	struct draw_picture picture = {
		.width = (int)area.width,
		.height = (int)area.height,
		.background = ambient,
		.view = draw_list_end_view(list, start, &view.volume),
	};
	fill_view(list, area,
	          (struct draw_quad){ .fill = FILL_PICTURE,
	                              .picture = draw_list_add_picture(list, &picture),
	                              .source = view.volume.area,
	                              .color = COLOR_WHITE,
	                              .blend = BLEND_MULTIPLY });
}

/* Returns whether the stage has floating nodes. */
static bool emit_camera(struct draw_list *list, const struct stage *stage,
                        const struct camera *camera)
{
	struct view view;
	struct draw_fog fog;
	camera_view(camera, &view, &fog);
	view.volume.area = rect_intersect(view.volume.area, stage_canvas(stage));
	if (rect_is_empty(view.volume.area))
		return true;
	if (list->views.count > 0)
		fill_view(list, view.volume.area, (struct draw_quad){ .color = list->background });

	size_t start = draw_list_begin_view(list);
	struct walk walk = { .list = list, .view = &view };
	emit_nodes(&walk, stage);
	struct draw_view world = draw_list_end_view(list, start, &view.volume);
	world.fog = fog;
	draw_list_show(list, world);
	emit_lighting(list, stage, view);
	return walk.met_floating;
}

static void emit_floating(struct draw_list *list, const struct stage *stage)
{
	struct view view;
	view_init_flat(&view, stage_canvas(stage));
	size_t start = draw_list_begin_view(list);
	emit_nodes(&(struct walk){ .list = list, .view = &view, .floating = true }, stage);
	draw_list_show(list, draw_list_end_view(list, start, &view.volume));
}

/* Covers what the viewports of `later` and the cameras after it leave of `area`. */
static void cover_around(struct draw_list *list, const struct stage *stage, struct rect area,
                         struct color color, const struct camera *later)
{
	if (rect_is_empty(area))
		return;
	if (!later) {
		cover(list, area, (struct draw_quad){ .color = color });
		return;
	}
	struct rect hole = rect_intersect(area, camera_viewport(later));
	later = camera_next(stage, later);
	if (rect_is_empty(hole)) {
		cover_around(list, stage, area, color, later);
		return;
	}
	double right = hole.x + hole.width, bottom = hole.y + hole.height;
	const struct rect sides[] = {
		{ area.x, area.y, area.width, hole.y - area.y },
		{ area.x, bottom, area.width, area.y + area.height - bottom },
		{ area.x, hole.y, hole.x - area.x, hole.height },
		{ right, hole.y, area.x + area.width - right, hole.height },
	};
	for (size_t i = 0; i < LENGTH(sides); i++)
		cover_around(list, stage, sides[i], color, later);
}

static void emit_fades(struct draw_list *list, const struct stage *stage)
{
	size_t start = draw_list_begin_view(list);
	camera_for_each(camera, stage) {
		struct color color =
			color_premultiply(camera->fade.color, fade_cover(&camera->fade));
		if (color.a > 0)
			cover_around(list, stage, camera_viewport(camera), color,
			             camera_next(stage, camera));
	}
	draw_list_show(list, draw_list_end_view(list, start, &FLAT_VOLUME(stage_canvas(stage))));
}

void stage_emit(const struct stage *stage, struct draw_list *list)
{
	draw_list_reset(list, stage->width, stage->height,
	                color_over(stage->background, COLOR_BLACK));
	bool has_floating = false;
	camera_for_each(camera, stage)
		has_floating |= emit_camera(list, stage, camera);
	if (has_floating)
		emit_floating(list, stage);
	emit_fades(list, stage);
}
