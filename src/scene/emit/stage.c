/* Lays out a stage's frame: each camera's world and its lighting, then the HUD, then the fades. */
#include "scene/emit/stage.h"

#include "scene/animation/animation.h"
#include "scene/core/camera.h"
#include "scene/emit/emit.h"

/* Shows the views since `start`, which cover `area`, through the chain in their place. */
static void show_through(struct chain *chain, size_t start, struct rect area,
                         struct color background, enum blend blend)
{
	chain_measure(chain, (struct vec2){ area.width, area.height }, 1);
	struct paint picture = emit_composed(chain, start, area, background);
	struct paint result = chain_emit(chain, picture, chain->pass_count > 0);
	emit_filled_view(chain->list, area, (struct draw_quad){ .paint = result, .blend = blend });
}

static const struct list no_effects = { (struct list *)&no_effects, (struct list *)&no_effects };

static struct chain chain_of(struct draw_list *list, const struct stage *stage,
                             const struct list *effects)
{
	return (struct chain){
		.list = list, .effects = effects, .time = stage->time, .fills_view = true
	};
}

static void show_walk(struct walk *walk, const struct stage *stage)
{
	size_t start = draw_list_begin_view(walk->list);
	emit_nodes(walk, stage);
	struct draw_view *view = draw_list_end_view(walk->list, start, &walk->view->volume);
	if (!walk->lights)
		view->fog = walk->view->fog;
}

static void emit_floating(struct draw_list *list, const struct stage *stage, struct rect area,
                          bool lights)
{
	struct view view;
	view_init_flat(&view, area);
	show_walk(&(struct walk){ list, &view, .floating = true, .lights = lights }, stage);
}

/* Lights are gathered in a picture that starts as the ambient colour and multiplies the view. */
static void emit_lighting(struct draw_list *list, const struct stage *stage,
                          const struct view *view)
{
	struct color ambient = color_over(stage->ambient, COLOR_WHITE);
	if ((ambient.r & ambient.g & ambient.b) == 255)
		return;

	size_t start = draw_list_begin_picture(list);
	struct walk walk = { .list = list, .view = view, .lights = true };
	show_walk(&walk, stage);
	if (walk.met_floating)
		emit_floating(list, stage, view->volume.area, true);
	struct chain none = chain_of(list, stage, &no_effects);
	show_through(&none, start, view->volume.area, ambient, BLEND_MULTIPLY);
}

/* Returns whether the stage may have floating nodes. */
static bool emit_camera(struct draw_list *list, const struct stage *stage,
                        const struct camera *camera)
{
	struct view view;
	camera_view(camera, &view);
	struct rect viewport = view.volume.area,
		    area = rect_intersect(viewport, stage_canvas(stage));
	if (rect_is_empty(area))
		return true;
	if (camera != camera_next(stage, NULL))
		emit_filled_view(list, area, (struct draw_quad){ .paint.color = list->background });

	struct chain chain = chain_of(list, stage, &camera->object.effects);
	chain.color_matrix = isnan(camera->color_matrix[0]) ? NULL : camera->color_matrix;
	if (!chain_has_passes(&chain))
		view.volume.area = area;
	size_t start = draw_list_begin_picture(list);
	struct walk walk = { .list = list, .view = &view };
	show_walk(&walk, stage);
	emit_lighting(list, stage, &view);
	if (chain.pass_count)
		show_through(&chain, start, viewport, list->background, BLEND_NORMAL);
	chain_emit_output_effect(list, &camera->object, stage->time);
	return walk.met_floating;
}

/* Covers what the viewports of `later` and the cameras after it leave of `area`. */
static void cover_around(struct draw_list *list, const struct stage *stage, struct rect area,
                         struct color color, const struct camera *later)
{
	if (rect_is_empty(area))
		return;
	if (!later) {
		struct draw_quad quad = { FLAT_PLACEMENT, area, .paint.color = color };
		draw_list_add(list, &quad, 0, 0);
		return;
	}
	struct rect sides[4];
	rect_around(area, camera_viewport(later), sides);
	for (size_t i = 0; i < LENGTH(sides); i++)
		cover_around(list, stage, sides[i], color, camera_next(stage, later));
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
	draw_list_end_view(list, start, &FLAT_VOLUME(stage_canvas(stage)));
}

static void emit_content(const struct stage *stage, struct draw_list *list)
{
	size_t start = draw_list_begin_picture(list);
	bool has_floating = false;
	camera_for_each(camera, stage)
		has_floating |= emit_camera(list, stage, camera);
	if (has_floating)
		emit_floating(list, stage, stage_canvas(stage), false);
	emit_fades(list, stage);

	struct chain chain = chain_of(list, stage, &stage->object.effects);
	if (chain_has_passes(&chain))
		show_through(&chain, start, stage_canvas(stage), list->background, BLEND_NORMAL);
	chain_emit_output_effect(list, &stage->object, stage->time);
}

/* Draws the stage off screen, with `resolution` texels for each pixel of its canvas. */
static struct paint emit_off_screen(const struct stage *stage, struct draw_list *list,
                                    double resolution)
{
	size_t start = draw_list_begin_picture(list);
	emit_content(stage, list);
	struct chain none = chain_of(list, stage, &no_effects);
	chain_measure(&none, (struct vec2){ stage->width, stage->height }, resolution);
	return emit_composed(&none, start, stage_canvas(stage), list->background);
}

/* Fits the stage into the canvas. The output's effect stays as it is. */
static void emit_on_top(const struct stage *stage, const struct stage *bottom,
                        struct draw_list *list)
{
	struct color background = list->background;
	struct draw_pass output_effect = list->output_effect;
	list->background = color_premultiply(stage->background, 1);
	struct paint picture = emit_off_screen(stage, list, 1);
	list->background = background;
	list->output_effect = output_effect;

	emit_filled_view(list, stage_area_on(stage, bottom),
	                 (struct draw_quad){ .paint = picture });
}

static struct outlook take_outlook(const struct stage *stage, struct draw_list *list)
{
	struct outlook outlook = { list->moving, list->next_step };
	int64_t jump = timeline_next_jump(&stage->timeline, stage->time);
	if (jump != NEVER)
		note_step(&outlook.next_step, jump);
	list->moving = false;
	list->next_step = 0;
	return outlook;
}

void stack_emit(const struct stack *stack, struct draw_list *list,
                struct outlook outlooks[static MAX_STACK])
{
	size_t base = stack_base(stack);
	const struct stage *bottom = stack->stages[base];
	if (!bottom) {
		draw_list_reset(list, 1, 1, COLOR_BLACK);
		return;
	}
	draw_list_reset(list, bottom->width, bottom->height,
	                color_over(bottom->background, COLOR_BLACK));
	list->palette = palette_from_resource(bottom->palette.content);
	emit_content(bottom, list);
	outlooks[base] = take_outlook(bottom, list);
	for (size_t i = base + 1; i <= stack->top; i++) {
		emit_on_top(stack->stages[i], bottom, list);
		outlooks[i] = take_outlook(stack->stages[i], list);
	}
	emit_canvas_dither(bottom, list);
}

/* Its quads go straight on the screen, unless they would come out uneven, or show each other. */
static void emit_layer_views(const struct stage *stage, struct draw_list *list,
                             const struct screen_layer *layer)
{
	double across = vec3_length(layer->placement.x), down = vec3_length(layer->placement.y);
	bool is_even = is_near_whole(across) && is_near_whole(down);
	struct rect canvas = stage_canvas(stage);
	if (!rect_is_empty(stage->solid) || (is_even && layer->opacity == 1)) {
		struct chain chain = chain_of(list, stage, &stage->object.effects);
		if (!layer->is_lowest && !chain_has_passes(&chain))
			draw_list_fill_around(list, canvas, stage->solid, list->background);
		emit_content(stage, list);
		return;
	}
	/* Enlarged by a whole number first, only the edges between its pixels are blended. */
	int most = MAX_TEXTURE_SIZE / MAX(stage->width, stage->height);
	struct paint picture = emit_off_screen(stage, list, fmin(ceil(fmax(across, down)), most));
	emit_filled_view(list, canvas, (struct draw_quad){ .paint = picture, .smooth = !is_even });
}

/* Saves what lets two pictures be mixed at a Pi's frame rate: blending, and a video's dither. */
static void cheapen_lowest(struct draw_list *list, size_t start)
{
	for (size_t i = start; i < list->views.count; i++) {
		for (size_t j = 0; j < list->views.items[i].count; j++) {
			struct draw_quad *quad = draw_view_quad(list, &list->views.items[i], j);
			quad->dithers &= !draw_quad_is_plain_frame(quad);
			quad->blend = BLEND_REPLACE;
		}
	}
}

struct outlook stage_emit_layer(const struct stage *stage, struct draw_list *list,
                                const struct screen_layer *layer)
{
	struct color background = list->background;
	struct draw_pass output_effect = list->output_effect;
	list->background = color_premultiply(layer->background, 1);
	size_t start = draw_list_begin_picture(list);
	emit_layer_views(stage, list, layer);
	emit_layer_dither(stage, list, start);
	if (layer->is_lowest && !rect_is_empty(stage->solid))
		cheapen_lowest(list, start);
	draw_list_lift(list, start, &layer->placement, layer->opacity);
	list->background = background;
	list->output_effect = output_effect;
	return take_outlook(stage, list);
}
