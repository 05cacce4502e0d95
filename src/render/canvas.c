#include "render/canvas.h"

#include "render/quad.h"

bool canvas_init(struct canvas *canvas, struct batch *batch, struct error *error)
{
	*canvas = (struct canvas){ .batch = batch };
	atlas_init(&canvas->atlas);
	return program_init(&canvas->sprite_program, "sprite.frag", "", error);
}

void canvas_finish(struct canvas *canvas)
{
	texture_finish(&canvas->texture);
	program_finish(&canvas->sprite_program);
	atlas_finish(&canvas->atlas);
}

/* What a view is drawn with. */
struct brush {
	struct canvas *canvas;
	const struct clip_volume *volume;
	struct atlas_page *shared_page; /* the last one used, so plain colours break no batch */
};

static void draw_part(struct brush *brush, const struct draw_quad *quad, struct atlas_page *page,
                      struct rect shape, struct rect texels)
{
	struct batch_state state = {
		.program = &brush->canvas->sprite_program,
		.texture = &page->texture,
		.smooth = quad->smooth,
		.blend = quad->blend,
	};
	struct textured_quad part = { &quad->placement, shape, texels, quad->color };
	/* A premultiplied colour that covers nothing is added, in the same batch as the rest. */
	if (quad->blend == BLEND_ADD) {
		state.blend = BLEND_NORMAL;
		part.color.a = 0;
	}
	if (page->shared)
		brush->shared_page = page;
	batch_set_state(brush->canvas->batch, &state);
	quad_emit(brush->canvas->batch, &part, brush->volume);
}

/* Smoothing reaches half a texel out, which in a sheet of frames is the next frame. */
static struct rect source_of(const struct draw_quad *quad)
{
	const struct image *image = quad->image;
	struct rect source = quad->source;
	if (!quad->smooth || (source.width == image->width && source.height == image->height))
		return source;
	double half_texel = 0.5 * image->width / image->stored_width;
	return rect_grow(source, -MIN(half_texel, 0.49 * MIN(source.width, source.height)));
}

static void draw_quad(struct brush *brush, const struct draw_quad *quad)
{
	if (!quad->image) {
		draw_part(brush, quad, brush->shared_page, quad->shape, ATLAS_WHITE);
		return;
	}

	const struct atlas_entry *entry = atlas_get(&brush->canvas->atlas, quad->image);
	struct rect source = source_of(quad);
	for (const struct atlas_piece *piece = entry->pieces; piece < entry->pieces + entry->count;
	     piece++) {
		struct rect part = rect_intersect(source, piece->part);
		if (!rect_is_empty(part))
			draw_part(brush, quad, piece->page, rect_map(part, source, quad->shape),
			          rect_map(part, piece->part, piece->texels));
	}
}

void canvas_draw(struct canvas *canvas, const struct draw_list *list)
{
	/* Uploads come first: one in the middle of a frame makes a tiling GPU flush. */
	atlas_collect(&canvas->atlas);
	array_for_each(quad, &list->quads)
		if (quad->image)
			atlas_get(&canvas->atlas, quad->image);
	struct brush brush = { .canvas = canvas, .shared_page = atlas_white_page(&canvas->atlas) };

	struct color background = color_premultiply(list->background, 1);
	background.a = 255;
	texture_resize(&canvas->texture, list->width, list->height);
	batch_begin_target(canvas->batch, texture_framebuffer(&canvas->texture), list->width,
	                   list->height, background);
	array_for_each(view, &list->views) {
		brush.volume = &view->volume;
		for (size_t i = view->first; i < view->first + view->count; i++)
			draw_quad(&brush, &list->quads.items[list->keys.items[i].quad]);
	}
	batch_flush(canvas->batch);
}
