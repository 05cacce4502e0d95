#include "draw/list.h"

#include <string.h>

#include "base/memory.h"

#define QUADS_BETWEEN_CHECKS 1024

void draw_list_reset(struct draw_list *list, int width, int height, struct color background)
{
	list->width = width;
	list->height = height;
	list->background = background;
	list->palette = NULL;
	list->lit_stage = NULL;
	list->dither = list->has_photograph = false;
	list->picture_scale = ldexp(1, -list->picture_halvings - list->budget_halvings);
	list->screen_views.count = 0;
	list->steps = 0;
	list->shortfalls.count = 0;
	list->lacks_memory = false;
	draw_list_rewind(list, &(struct draw_list){ 0 });
}

void draw_list_finish(struct draw_list *list)
{
	array_finish(&list->quads);
	array_finish(&list->clips);
	array_finish(&list->keys);
	array_finish(&list->open_keys);
	array_finish(&list->pictures);
	array_finish(&list->picture_views);
	array_finish(&list->passes);
	array_finish(&list->uniforms);
	array_finish(&list->meshes);
	array_finish(&list->lights);
	array_finish(&list->sort_space);
	array_finish(&list->views);
	array_finish(&list->screen_views);
	array_finish(&list->shortfalls);
	draw_list_release(list, list->held.count);
	array_finish(&list->held);
}

size_t draw_list_begin_view(const struct draw_list *list)
{
	return list->open_keys.count;
}

/* As if all of it were as far away as its centre, and on the canvas. */
static double pixels_of(const struct draw_list *list, const struct draw_quad *quad)
{
	const struct affine *map = &quad->placement;
	struct rect shape = quad->shape;
	double w = affine_flat_point(map, shape.x + shape.width / 2, shape.y + shape.height / 2).z;
	double pixels =
		fabs((map->x.x * map->y.y - map->x.y * map->y.x) * shape.width * shape.height) /
		(w * w);
	double canvas = (double)list->width * list->height;
	return pixels < canvas ? pixels : canvas;
}

/* Any array may double. The renderer keeps less than that again for each item. */
static bool can_grow(struct draw_list *list)
{
	if (list->quads.count < list->affordable_quads + QUADS_BETWEEN_CHECKS)
		return true;
	size_t bytes =
		list->quads.count * (sizeof(struct draw_quad) + 3 * sizeof(struct draw_key)) +
		list->clips.count * sizeof(struct draw_clip) +
		list->meshes.count * sizeof(struct draw_mesh) +
		list->passes.count * sizeof(struct draw_pass) +
		list->pictures.count * sizeof(struct draw_picture) +
		list->uniforms.count * sizeof(struct draw_uniform);
	list->lacks_memory = list->lacks_memory || !memory_allows(MEMORY_DRAWN, bytes, NULL);
	if (!list->lacks_memory)
		list->affordable_quads = list->quads.count;
	return !list->lacks_memory;
}

void draw_list_add(struct draw_list *list, const struct draw_quad *quad, int64_t layer,
                   double depth)
{
	if (!can_grow(list))
		return;
	*array_push(&list->open_keys) = (struct draw_key){ layer, depth, list->quads.count };
	*array_push(&list->quads) = *quad;
	list->pixels += pixels_of(list, quad);
}

void draw_list_clip(struct draw_list *list, size_t start, const struct draw_clip *clip)
{
	bool is_used = false;
	for (size_t i = start; i < list->open_keys.count; i++) {
		struct draw_quad *quad = &list->quads.items[list->open_keys.items[i].quad];
		is_used |= !quad->clip;
		if (!quad->clip)
			quad->clip = (uint32_t)list->clips.count + 1;
	}
	if (is_used)
		*array_push(&list->clips) = *clip;
}

struct draw_view *draw_list_end_view(struct draw_list *list, size_t start,
                                     const struct clip_volume *volume)
{
	size_t count = list->open_keys.count - start;
	struct draw_view *view = array_push(&list->views);
	*view = (struct draw_view){ .volume = *volume, .first = list->keys.count, .count = count };
	if (count == 0)
		return view;

	array_reserve(&list->sort_space, count);
	draw_keys_sort(list->open_keys.items + start, count, list->sort_space.items);
	array_reserve(&list->keys, view->first + count);
	memcpy(list->keys.items + view->first, list->open_keys.items + start,
	       count * sizeof(struct draw_key));
	list->keys.count += count;
	list->open_keys.count = start;
	return view;
}

void draw_list_fill_around(struct draw_list *list, struct rect area, struct rect hole,
                           struct color color)
{
	struct rect sides[4];
	rect_around(area, hole, sides);
	size_t start = draw_list_begin_view(list);
	for (size_t i = 0; i < LENGTH(sides); i++) {
		struct draw_quad quad = { FLAT_PLACEMENT, sides[i], .paint.color = color };
		if (color.a > 0 && !rect_is_empty(sides[i]))
			draw_list_add(list, &quad, 0, 0);
	}
	draw_list_end_view(list, start, &FLAT_VOLUME(area));
}

static void lift_clip(struct draw_clip *clip, const struct affine *move)
{
	if (!clip->is_lifted)
		draw_clip_move(clip, move);
	clip->is_lifted = true;
}

void draw_list_lift(struct draw_list *list, size_t start, const struct affine *placement,
                    double opacity)
{
	struct affine move = { placement->x, placement->y, .z = placement->origin };
	struct color fade = color_premultiply(COLOR_WHITE, opacity);
	for (size_t i = start; i < list->views.count; i++) {
		struct draw_view view = list->views.items[i];
		view.volume.area = affine_bounds(placement, view.volume.area);
		for (size_t j = 0; j < view.count; j++) {
			struct draw_quad *quad = draw_view_quad(list, &view, j);
			quad->placement = affine_compose(&move, &quad->placement);
			quad->paint.color = color_multiply(quad->paint.color, fade);
			if (quad->clip)
				lift_clip(&list->clips.items[quad->clip - 1], &move);
		}
		if (view.count)
			*array_push(&list->screen_views) = view;
	}
	list->views.count = start;
}

void shortfall_add(shortfall_array *shortfalls, const char *path, bool is_left_out)
{
	size_t count = shortfalls->count;
	if (count > 0 && shortfalls->items[count - 1].path == path &&
	    shortfalls->items[count - 1].is_left_out == is_left_out)
		return;
	*array_push(shortfalls) = (struct shortfall){ path, is_left_out };
}

void draw_list_want(struct draw_list *list, struct image *image, double scale, bool is_cut)
{
	enum image_detail detail = image_want(image, scale, is_cut);
	list->is_unfinished |= detail == DETAIL_COMING;
	if (detail == DETAIL_LACKING)
		shortfall_add(&list->shortfalls, image->path, false);
}

struct image *draw_list_cue(struct draw_list *list, struct image *image, struct frame_cue cue)
{
	struct image *frame;
	enum image_detail detail = image->stream->cue(image->stream, cue, &list->held, &frame);
	/* What plays may never catch up, so on the real clock nobody is kept waiting for it. */
	if (detail == DETAIL_COMING && list->may_put_off && cue.next != cue.index)
		list->moving = true;
	else if (detail == DETAIL_COMING)
		list->is_unfinished = true;
	else if (detail == DETAIL_LACKING)
		shortfall_add(&list->shortfalls, image->path, false);
	return frame;
}

void draw_list_release(struct draw_list *list, size_t count)
{
	if (count == 0)
		return;
	for (size_t i = 0; i < count; i++)
		resource_unref(list->held.items[i]);
	list->held.count -= count;
	memmove(list->held.items, list->held.items + count,
	        list->held.count * sizeof(struct resource *));
}

struct rect draw_list_view_bounds(const struct draw_list *list, size_t start)
{
	struct rect bounds = { 0 };
	for (size_t i = start; i < list->open_keys.count; i++) {
		const struct draw_quad *quad = &list->quads.items[list->open_keys.items[i].quad];
		struct rect own = affine_bounds(&quad->placement, quad->shape);
		if (quad->clip)
			own = rect_intersect(own, draw_quad_clip(list, quad)->area);
		if (!rect_is_empty(own))
			bounds = rect_is_empty(bounds) ? own : rect_union(bounds, own);
	}
	return bounds;
}

void draw_list_rewind(struct draw_list *list, const struct draw_list *mark)
{
	list->pixels = mark->pixels;
	list->pass_texels = mark->pass_texels;
	list->quads.count = mark->quads.count;
	list->clips.count = mark->clips.count;
	list->keys.count = mark->keys.count;
	list->open_keys.count = mark->open_keys.count;
	list->views.count = mark->views.count;
	list->pictures.count = mark->pictures.count;
	list->picture_views.count = mark->picture_views.count;
	list->passes.count = mark->passes.count;
	list->uniforms.count = mark->uniforms.count;
	list->meshes.count = mark->meshes.count;
	list->output_effect = mark->output_effect;
	list->picture_texels = mark->picture_texels;
	list->moving = mark->moving;
	list->next_step = mark->next_step;
	list->drawn = mark->drawn;
	list->culled = mark->culled;
}

bool draw_quad_is_plain_frame(const struct draw_quad *quad)
{
	struct color color = quad->paint.color;
	return quad->paint.fill == FILL_IMAGE && quad->paint.image->buffer &&
	       pixel_buffer_is_opaque(quad->paint.image->buffer) && !quad->repeat &&
	       (quad->blend == BLEND_NORMAL || quad->blend == BLEND_REPLACE) &&
	       (color.r & color.g & color.b & color.a) == 255;
}

const struct draw_view *draw_list_lone_frame(const struct draw_list *list)
{
	struct color background = list->background;
	if (list->output_effect.shader || (background.r | background.g | background.b))
		return NULL;
	const struct draw_view *lone = NULL;
	array_for_each(view, &list->views) {
		if (view->count == 0)
			continue;
		if (lone || view->count > 1 || view->fog.color.a ||
		    draw_view_quad(list, view, 0)->clip ||
		    !draw_quad_is_plain_frame(draw_view_quad(list, view, 0)))
			return NULL;
		lone = view;
	}
	return lone;
}
