#include "render/renderer.h"

#include <assert.h>
#include <string.h>

#include "pixel/format.h"
#include "render/canvas.h"
#include "render/present.h"

/* A capture goes through a target of this size, so it needs no second screenful of GPU memory. */
#define CAPTURE_WIDTH MAX_TEXTURE_SIZE
#define CAPTURE_HEIGHT 128

struct renderer {
	char *name;
	struct batch batch;
	struct canvas canvas;
	struct presenter presenter;
	size_t proven_texels; /* the most that were found room for since the last frame */
	struct texture capture_target;
	ARRAY(uint8_t) captured;
};

static bool lacks_table(const struct renderer *renderer)
{
	return renderer->presenter.table && !renderer->presenter.table->texture.id;
}

struct renderer *renderer_create(enum scanstage_format format, enum scanstage_format scanout_format,
                                 struct error *error)
{
	struct renderer *renderer = xcalloc(1, sizeof(*renderer));
	renderer->name = xstrdup((const char *)glGetString(GL_RENDERER));
	batch_init(&renderer->batch);
	if (canvas_init(&renderer->canvas, &renderer->batch, error) &&
	    presenter_init(&renderer->presenter, format, scanout_format, error))
		return renderer;
	renderer_destroy(renderer);
	return NULL;
}

void renderer_destroy(struct renderer *renderer)
{
	if (!renderer)
		return;
	array_finish(&renderer->captured);
	texture_finish(&renderer->capture_target);
	presenter_finish(&renderer->presenter);
	canvas_finish(&renderer->canvas);
	batch_finish(&renderer->batch);
	free(renderer->name);
	free(renderer);
}

const char *renderer_name(const struct renderer *renderer)
{
	return renderer->name;
}

bool renderer_prepare_shader(struct renderer *renderer, struct shader *shader,
                             struct shader_report *report, struct error *error)
{
	struct render_stats last_frame = renderer->batch.stats;
	const struct program *programs =
		shader->whole_output
			? presenter_warm_up(&renderer->presenter, &renderer->batch, shader, error)
			: brush_warm_up(&renderer->canvas.brush, shader, error);
	renderer->batch.stats = last_frame;
	if (programs && report)
		effect_program_report(programs, report);
	return programs;
}

bool renderer_fits_canvas(struct renderer *renderer, int width, int height)
{
	const struct texture *present = &renderer->canvas.texture;
	return width * height <= present->width * present->height ||
	       canvas_resize(&renderer->canvas, width, height);
}

bool renderer_fits_image(struct renderer *renderer, const struct image *image)
{
	int width = image->stored_width, height = image->stored_height;
	size_t texels = (size_t)width * (size_t)height;
	if (texels <= renderer->proven_texels || atlas_find(&renderer->canvas.brush.atlas, image))
		return true;
	if (!atlas_could_hold(width, height)) {
		canvas_shed(&renderer->canvas);
		if (!atlas_could_hold(width, height))
			return false;
	}
	renderer->proven_texels = texels;
	return true;
}

bool renderer_is_starved(const struct renderer *renderer)
{
	return !renderer->canvas.is_whole || renderer->batch.has_left_out || lacks_table(renderer);
}

void renderer_draw(struct renderer *renderer, const struct draw_list *list)
{
	renderer->batch.stats = (struct render_stats){ 0 };
	renderer->proven_texels = 0;
	presenter_choose(&renderer->presenter, list);
	if (lacks_table(renderer)) {
		canvas_shed(&renderer->canvas);
		presenter_choose(&renderer->presenter, list);
	}
	canvas_draw(&renderer->canvas, list);
}

void renderer_draw_over(struct renderer *renderer, const struct draw_list *list)
{
	struct render_stats counts = renderer->batch.stats;
	canvas_draw_over(&renderer->canvas, list);
	renderer->batch.stats = counts;
}

const struct scanstage_palette *renderer_palette(const struct renderer *renderer)
{
	return renderer->presenter.table ? &renderer->presenter.table->palette : NULL;
}

void renderer_present(struct renderer *renderer, const struct presentation *presentation,
                      unsigned framebuffer)
{
	struct present_target target = {
		.framebuffer = framebuffer,
		.format = renderer->presenter.scanout_format,
		.area = { 0, 0, presentation->width, presentation->height },
	};
	presenter_draw(&renderer->presenter, &renderer->batch, &renderer->canvas.texture,
	               presentation, &target);
}

/* How many RGBA texels a row of a capture takes. */
static int texels_for(int width, enum scanstage_format format)
{
	return pixel_size(format) == 1 ? howmany(width, 4) : width;
}

static void capture_area(struct renderer *renderer, const struct presentation *presentation,
                         const struct scanstage_buffer *to, struct box area)
{
	struct present_target target = {
		.framebuffer = texture_framebuffer(&renderer->capture_target),
		.format = presenter_capture_format(&renderer->presenter),
		.area = area,
	};
	presenter_draw(&renderer->presenter, &renderer->batch, &renderer->canvas.texture,
	               presentation, &target);
	int texels = texels_for(area.width, to->format);
	uint8_t *rgba = renderer->captured.items;
	glReadPixels(0, 0, texels, area.height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);

	uint8_t *row = pixel_row(to, area.y) + area.x * pixel_size(to->format);
	for (int y = 0; y < area.height; y++, row += to->stride, rgba += 4 * (size_t)texels) {
		if (pixel_size(to->format) == 1)
			memcpy(row, rgba, (size_t)area.width);
		else
			pixel_from_rgba_row(row, to->format, rgba, (size_t)area.width);
	}
}

static bool resize_capture_target(struct renderer *renderer, int width, int height)
{
	return texture_resize(&renderer->capture_target, width, height) &&
	       texture_make_target(&renderer->capture_target);
}

void renderer_capture(struct renderer *renderer, const struct presentation *presentation,
                      const struct scanstage_buffer *to)
{
	assert(to->format == renderer->presenter.format);
	int width = MIN(to->width, CAPTURE_WIDTH), height = MIN(to->height, CAPTURE_HEIGHT);
	int texels = texels_for(width, to->format);
	if (to->format == SCANSTAGE_FORMAT_INDEXED8)
		*to->palette = *renderer_palette(renderer);
	if (!resize_capture_target(renderer, texels, height)) {
		canvas_shed(&renderer->canvas);
		if (!resize_capture_target(renderer, texels, height)) {
			memset(to->pixels, 0, to->stride * (size_t)to->height);
			renderer->canvas.is_whole = false;
			return;
		}
	}
	array_reserve(&renderer->captured, 4 * (size_t)texels * (size_t)height);
	for (int y = 0; y < to->height; y += height)
		for (int x = 0; x < to->width; x += width)
			capture_area(renderer, presentation, to,
			             (struct box){ x, y, MIN(width, to->width - x),
			                           MIN(height, to->height - y) });
}

void renderer_set_texture_budget(struct renderer *renderer, size_t bytes)
{
	renderer->canvas.brush.atlas.budget = bytes;
}

size_t renderer_texture_bytes(const struct renderer *renderer)
{
	return renderer->canvas.brush.atlas.bytes;
}

struct render_stats renderer_stats(const struct renderer *renderer)
{
	return renderer->batch.stats;
}
