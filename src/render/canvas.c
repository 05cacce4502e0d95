#include "render/canvas.h"

bool canvas_init(struct canvas *canvas, struct batch *batch, struct error *error)
{
	*canvas = (struct canvas){ 0 };
	return brush_init(&canvas->brush, batch, error);
}

void canvas_finish(struct canvas *canvas)
{
	array_finish(&canvas->pictures);
	array_finish(&canvas->boxes);
	array_finish(&canvas->order);
	array_finish(&canvas->sort_space);
	texture_finish(&canvas->texture);
	brush_finish(&canvas->brush);
}

/* Passes that are set up alike come together, and so share a draw call. */
static size_t list_round(struct canvas *canvas, const struct draw_list *list, int round)
{
	struct plan *plan = &canvas->brush.plan;
	size_t count = plan_begin_round(plan, round, canvas->pictures.items);
	for (size_t i = 0; i < count; i++) {
		size_t index = canvas->pictures.items[i];
		const struct draw_picture *picture = &list->pictures.items[index];
		canvas->order.items[i] = (struct draw_key){ .quad = index };
		if (picture->is_result) {
			const struct draw_pass *pass = &list->passes.items[picture->pass];
			canvas->order.items[i].layer = (int64_t)pass->shader->serial;
			canvas->order.items[i].depth = (double)pass->setup_hash;
		}
	}
	draw_keys_sort(canvas->order.items, count, canvas->sort_space.items);
	for (size_t i = 0; i < count; i++) {
		canvas->pictures.items[i] = canvas->order.items[i].quad;
		canvas->boxes.items[i] = plan_slot(plan, canvas->pictures.items[i])->box;
	}
	return count;
}

static void draw_round(struct canvas *canvas, const struct draw_list *list, int round)
{
	struct brush *brush = &canvas->brush;
	size_t count = list_round(canvas, list, round);
	for (size_t next = 0; next < count;) {
		struct pool_page *page = pool_take(&brush->plan.pool, round,
		                                   canvas->boxes.items + next, count - next);
		batch_begin_target(brush->batch, texture_framebuffer(&page->texture),
		                   page->texture.width, page->texture.height,
		                   page->used_area ? NULL : &(struct color){ 0 });
		page->touched_in = round;
		while (next < count && plan_place(&brush->plan, canvas->pictures.items[next], page))
			brush_draw_picture(brush, canvas->pictures.items[next++]);
		batch_flush(brush->batch);
	}
}

void canvas_draw(struct canvas *canvas, const struct draw_list *list)
{
	struct brush *brush = &canvas->brush;
	brush_begin_frame(brush, list);
	array_reserve(&canvas->pictures, list->pictures.count);
	array_reserve(&canvas->boxes, list->pictures.count);
	array_reserve(&canvas->order, list->pictures.count);
	array_reserve(&canvas->sort_space, list->pictures.count);
	for (int round = 0; round < brush->plan.rounds; round++)
		draw_round(canvas, list, round);

	texture_resize(&canvas->texture, list->width, list->height);
	batch_begin_target(brush->batch, texture_framebuffer(&canvas->texture), list->width,
	                   list->height, &list->background);
	array_for_each(view, &list->views)
		brush_draw_view(brush, view, NULL);
	batch_flush(brush->batch);
}
