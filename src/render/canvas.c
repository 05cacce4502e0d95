#include "render/canvas.h"

bool canvas_init(struct canvas *canvas, struct batch *batch, struct error *error)
{
	*canvas = (struct canvas){ 0 };
	return brush_init(&canvas->brush, batch, error);
}

void canvas_finish(struct canvas *canvas)
{
	array_for_each(texture, &canvas->pictures)
		texture_finish(texture);
	array_finish(&canvas->pictures);
	texture_finish(&canvas->texture);
	brush_finish(&canvas->brush);
}

static void begin(struct canvas *canvas, struct texture *texture, int width, int height,
                  struct color background)
{
	batch_flush(canvas->brush.batch);
	texture_resize(texture, width, height);
	batch_begin_target(canvas->brush.batch, texture_framebuffer(texture), width, height,
	                   background);
}

void canvas_draw(struct canvas *canvas, const struct draw_list *list)
{
	while (canvas->pictures.count < list->pictures.count)
		*array_push(&canvas->pictures) = (struct texture){ 0 };
	brush_begin_frame(&canvas->brush, list, canvas->pictures.items);

	for (size_t i = 0; i < list->pictures.count; i++) {
		const struct draw_picture *picture = &list->pictures.items[i];
		begin(canvas, &canvas->pictures.items[i], picture->width, picture->height,
		      picture->background);
		brush_draw_view(&canvas->brush, &picture->view);
	}
	begin(canvas, &canvas->texture, list->width, list->height, list->background);
	array_for_each(view, &list->views)
		brush_draw_view(&canvas->brush, view);
	batch_flush(canvas->brush.batch);
}
