#include "render/brush.h"

#include "render/quad.h"

bool brush_init(struct brush *brush, struct batch *batch, struct error *error)
{
	static const char *const defines[SPRITE_VARIANTS] = {
		"",
		[SPRITE_REPEAT] = "#define REPEAT\n",
		[SPRITE_FOG] = "#define FOG\n",
		[SPRITE_REPEAT | SPRITE_FOG] = "#define REPEAT\n#define FOG\n",
	};
	*brush = (struct brush){ .batch = batch };
	atlas_init(&brush->atlas);
	for (size_t i = 0; i < SPRITE_VARIANTS; i++)
		if (!program_init(&brush->sprite_programs[i], "sprite.frag", defines[i], error))
			return false;
	return program_init(&brush->light_program, "light.frag", "", error);
}

void brush_finish(struct brush *brush)
{
	for (size_t i = 0; i < SPRITE_VARIANTS; i++)
		program_finish(&brush->sprite_programs[i]);
	program_finish(&brush->light_program);
	atlas_finish(&brush->atlas);
}

void brush_begin_frame(struct brush *brush, const struct draw_list *list, struct texture *pictures)
{
	atlas_collect(&brush->atlas);
	array_for_each(quad, &list->quads)
		if (quad->fill == FILL_IMAGE)
			atlas_get(&brush->atlas, quad->image);
	brush->list = list;
	brush->pictures = pictures;
	brush->shared_page = &atlas_white_page(&brush->atlas)->texture;
}

static const struct program *sprite_program(const struct brush *brush, const struct draw_quad *quad)
{
	return &brush->sprite_programs[(quad->repeat ? SPRITE_REPEAT : 0) |
	                               (brush->view->fog.color.a ? SPRITE_FOG : 0)];
}

static void use(struct brush *brush, const struct draw_quad *quad, const struct program *program,
                struct texture *texture)
{
	struct batch_state state = {
		.program = program,
		.texture = texture,
		.smooth = quad->smooth,
		.blend = quad->blend == BLEND_ADD ? BLEND_NORMAL : quad->blend,
	};
	batch_set_state(brush->batch, &state);
}

static void emit(struct brush *brush, const struct draw_quad *quad, struct rect shape,
                 struct rect texels)
{
	struct textured_quad part = { &quad->placement, shape, texels, quad->color,
		                      quad->intensity };
	/* A premultiplied colour that covers nothing is added, in the same batch as the rest. */
	if (quad->blend == BLEND_ADD)
		part.color.a = 0;
	quad_emit(brush->batch, &part, &brush->view->volume);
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

/* GLES 2.0 cannot repeat part of a texture, so the shader does. `tile` and `part` are in texels. */
static void emit_repeated(struct brush *brush, const struct draw_quad *quad, struct rect tile,
                          struct rect part)
{
	const struct program *program = brush->batch->state.program;
	const struct texture *texture = brush->batch->state.texture;
	double x = 1.0 / texture->width, y = 1.0 / texture->height;
	double left = part.x - tile.x, top = part.y - tile.y;
	batch_flush(brush->batch);
	glUniform2f(program_uniform(program, "period"), (float)(tile.width * x),
	            (float)(tile.height * y));
	glUniform2f(program_uniform(program, "origin"), (float)(tile.x * x), (float)(tile.y * y));
	glUniform4f(program_uniform(program, "piece"), (float)(left * x), (float)(top * y),
	            (float)((left + part.width) * x), (float)((top + part.height) * y));
	emit(brush, quad, quad->shape,
	     (struct rect){ 0, 0, tile.width * quad->tiles.x, tile.height * quad->tiles.y });
}

static void draw_image(struct brush *brush, const struct draw_quad *quad)
{
	const struct atlas_entry *entry = atlas_get(&brush->atlas, quad->image);
	struct rect source = source_of(quad);
	for (const struct atlas_piece *piece = entry->pieces; piece < entry->pieces + entry->count;
	     piece++) {
		struct rect part = rect_intersect(source, piece->part);
		if (rect_is_empty(part))
			continue;
		if (piece->page->shared)
			brush->shared_page = &piece->page->texture;
		use(brush, quad, sprite_program(brush, quad), &piece->page->texture);
		struct rect texels = rect_map(part, piece->part, piece->texels);
		if (quad->repeat)
			emit_repeated(brush, quad, rect_map(source, piece->part, piece->texels),
			              texels);
		else
			emit(brush, quad, rect_map(part, source, quad->shape), texels);
	}
}

static void draw_light(struct brush *brush, const struct draw_quad *quad)
{
	struct draw_quad unsnapped = *quad;
	unsnapped.smooth = true;
	double width = brush->shared_page->width, height = brush->shared_page->height;
	use(brush, &unsnapped, &brush->light_program, brush->shared_page);
	emit(brush, quad, quad->shape, (struct rect){ -width, -height, 2 * width, 2 * height });
}

static void draw_quad(struct brush *brush, const struct draw_quad *quad)
{
	switch (quad->fill) {
	case FILL_COLOR:
		use(brush, quad, sprite_program(brush, quad), brush->shared_page);
		emit(brush, quad, quad->shape, ATLAS_WHITE);
		break;
	case FILL_IMAGE:
		draw_image(brush, quad);
		break;
	case FILL_PICTURE:
		use(brush, quad, sprite_program(brush, quad), &brush->pictures[quad->picture]);
		emit(brush, quad, quad->shape, quad->source);
		break;
	case FILL_LIGHT:
		draw_light(brush, quad);
		break;
	}
}

void brush_draw_view(struct brush *brush, const struct draw_view *view)
{
	brush->view = view;
	batch_set_fog(brush->batch, &view->fog);
	for (size_t i = view->first; i < view->first + view->count; i++)
		draw_quad(brush, &brush->list->quads.items[brush->list->keys.items[i].quad]);
}
