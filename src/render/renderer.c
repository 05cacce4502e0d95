#include "render/renderer.h"

#include "base/log.h"
#include "render/present.h"
#include "render/target.h"

/* No less than any card's smallest buffer. */
#define TINY_SIZE 32

struct renderer {
	struct egl egl;
	struct batch batch;
	struct canvas canvas;
	struct presenter presenter;
	struct output_buffer *tiny_buffer;
	struct precompiler precompiler;
	const struct draw_list *list;
	size_t proven_texels; /* the most that were found room for since the last frame */
};

static bool lacks_table(const struct renderer *renderer)
{
	return renderer->presenter.table && !renderer->presenter.table->texture.id;
}

static bool check_size(int width, int height, struct error *error)
{
	GLint limit = 0;
	glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limit);
	return MAX(width, height) <= limit ||
	       error_set(error, "mode %dx%d is too large; the renderer draws at most %dx%d", width,
	                 height, limit, limit);
}

static bool init(struct renderer *renderer, const struct renderer_settings *settings,
                 struct error *error)
{
	batch_init(&renderer->batch);
	if (!canvas_init(&renderer->canvas, &renderer->egl, &renderer->batch, error) ||
	    !presenter_init(&renderer->presenter, &renderer->batch, settings->format,
	                    settings->scanout_format, error) ||
	    !check_size(settings->width, settings->height, error))
		return false;
	renderer->canvas.drawer.frames.converter.scanout_bits =
		8 * (int)pixel_size(settings->scanout_format);
	if (settings->texture_budget)
		renderer->canvas.drawer.atlas.budget = settings->texture_budget;

	/* llvmpipe crashes if a card is removed while it compiles a draw to one of its buffers. */
	struct gbm_device *gbm = renderer->egl.is_software ? NULL : settings->gbm;
	renderer->tiny_buffer =
		output_buffer_create(gbm, TINY_SIZE, TINY_SIZE, settings->scanout_format, error);
	GLuint framebuffer =
		renderer->tiny_buffer
			? target_framebuffer(&renderer->egl, renderer->tiny_buffer, error)
			: 0;
	if (!framebuffer)
		return false;
	precompiler_init(&renderer->precompiler, &renderer->batch, framebuffer,
	                 renderer->canvas.drawer.sprite_programs);
	renderer->precompiler.takes_scenes = settings->format == SCANSTAGE_FORMAT_XRGB8888 &&
	                                     settings->scanout_format == settings->format;
	renderer->precompiler.takes_frames = settings->format == SCANSTAGE_FORMAT_RGB565;
	renderer->precompiler.is_software = renderer->egl.is_software;
	return true;
}

struct renderer *renderer_create(const struct renderer_settings *settings, struct error *error)
{
	struct renderer *renderer = xcalloc(1, sizeof(*renderer));
	if (egl_init(&renderer->egl, settings->gbm, settings->in_software, error) &&
	    init(renderer, settings, error))
		return renderer;
	renderer_destroy(renderer);
	return NULL;
}

void renderer_destroy(struct renderer *renderer)
{
	if (!renderer)
		return;
	if (renderer->canvas.drawer.batch) {
		egl_make_current(&renderer->egl);
		precompiler_finish(&renderer->precompiler);
		output_buffer_destroy(renderer->tiny_buffer);
		presenter_finish(&renderer->presenter);
		canvas_finish(&renderer->canvas);
		batch_finish(&renderer->batch);
	}
	egl_finish(&renderer->egl);
	free(renderer);
}

const char *renderer_name(const struct renderer *renderer)
{
	return renderer->egl.renderer;
}

const char *renderer_version(const struct renderer *renderer)
{
	return renderer->egl.version;
}

bool renderer_is_software(const struct renderer *renderer)
{
	return renderer->egl.is_software;
}

static bool prepare_crt(struct renderer *renderer, struct error *error)
{
	for (unsigned variant = 0; variant < PRESENT_VARIANTS; variant++)
		if (variant & PRESENT_CRT && !renderer->presenter.programs[variant].id &&
		    !presenter_precompile(&renderer->presenter, &renderer->precompiler, variant,
		                          error))
			return false;
	return true;
}

bool renderer_prepare_shader(struct renderer *renderer, struct shader *shader,
                             struct shader_report *report, struct error *error)
{
	egl_make_current(&renderer->egl);
	if (shader->whole_output)
		return prepare_crt(renderer, error);
	const struct program *programs =
		precompile_effect(&renderer->canvas.drawer, &renderer->precompiler, shader, error);
	if (programs && report)
		effect_program_report(programs, report);
	return programs;
}

bool renderer_warm_up(struct renderer *renderer, size_t index)
{
	egl_make_current(&renderer->egl);
	struct error error;
	if (index >= PRESENT_VARIANTS)
		return precompile_drawer(&renderer->canvas.drawer, &renderer->precompiler,
		                         index - PRESENT_VARIANTS);
	if (!presenter_precompile(&renderer->presenter, &renderer->precompiler, (unsigned)index,
	                          &error))
		log_bug("%s", error.message);
	return true;
}

bool renderer_surely_fits_canvas(const struct renderer *renderer, int width, int height)
{
	const struct damage *last = &renderer->canvas.damage;
	const struct texture *present = &renderer->canvas.texture;
	return (renderer->canvas.is_whole && width * height <= last->width * last->height) ||
	       width * height <= present->width * present->height;
}

bool renderer_fits_canvas(struct renderer *renderer, int width, int height)
{
	egl_make_current(&renderer->egl);
	return canvas_resize(&renderer->canvas, width, height);
}

bool renderer_surely_fits_image(const struct renderer *renderer, const struct image *image)
{
	return image_is_large(image) ||
	       (size_t)image->stored_width * (size_t)image->stored_height <=
	               renderer->proven_texels;
}

bool renderer_fits_image(struct renderer *renderer, const struct image *image)
{
	int width = image->stored_width, height = image->stored_height;
	size_t texels = (size_t)width * (size_t)height;
	if (atlas_surely_holds(&renderer->canvas.drawer.atlas, image))
		return true;
	egl_make_current(&renderer->egl);
	if (!atlas_could_hold(width, height)) {
		renderer_shed(renderer);
		if (!atlas_could_hold(width, height))
			return false;
	}
	renderer->proven_texels = texels;
	return true;
}

void renderer_shed(struct renderer *renderer)
{
	egl_make_current(&renderer->egl);
	canvas_shed(&renderer->canvas);
	texture_finish(&renderer->presenter.rounded);
}

void renderer_shed_idle(struct renderer *renderer)
{
	egl_make_current(&renderer->egl);
	pool_shed(&renderer->canvas.drawer.plan.pool);
	drawer_shed(&renderer->canvas.drawer, 1);
}

bool renderer_is_starved(const struct renderer *renderer)
{
	return !renderer->canvas.is_whole || renderer->batch.has_left_out || lacks_table(renderer);
}

bool renderer_is_behind(const struct renderer *renderer)
{
	return renderer->canvas.drawer.is_behind;
}

bool renderer_lacks_pictures(const struct renderer *renderer)
{
	return renderer->canvas.lacks_pages;
}

void renderer_list_shortfalls(const struct renderer *renderer, shortfall_array *shortfalls)
{
	const shortfall_array *own = &renderer->canvas.drawer.shortfalls;
	array_for_each(shortfall, own)
		*array_push(shortfalls) = *shortfall;
	if (renderer->canvas.lacks_pages || (renderer_is_starved(renderer) && own->count == 0))
		shortfall_add(shortfalls, NULL, true);
}

void renderer_upload(struct renderer *renderer, const struct draw_list *list)
{
	egl_make_current(&renderer->egl);
	drawer_upload(&renderer->canvas.drawer, list);
}

void renderer_set_list(struct renderer *renderer, const struct draw_list *list)
{
	egl_make_current(&renderer->egl);
	if (renderer_is_starved(renderer) || renderer_is_behind(renderer))
		renderer_forget(renderer);
	renderer->list = list;
	renderer->canvas.drawer.shortfalls.count = 0;
	damage_update(&renderer->canvas.damage, list);
	presenter_choose(&renderer->presenter, list);
	if (lacks_table(renderer)) {
		renderer_shed(renderer);
		presenter_choose(&renderer->presenter, list);
	}
}

const struct scanstage_palette *renderer_palette(const struct renderer *renderer)
{
	return renderer->presenter.table ? &renderer->presenter.table->palette : NULL;
}

static bool draws_through(const struct renderer *renderer, const struct affine *placement)
{
	const struct draw_list *list = renderer->list;
	return presenter_takes_frame(&renderer->presenter, list, placement) &&
	       frame_cache_uploads(&renderer->canvas.drawer.frames,
	                           list->quads.items->paint.image->buffer);
}

struct buffer_content renderer_content(const struct renderer *renderer,
                                       const struct affine *placement)
{
	return (struct buffer_content){ renderer->canvas.damage.version,
		                        presenter_look(&renderer->presenter, placement) +
		                                draws_through(renderer, placement) };
}

static void draw_overlay(struct renderer *renderer, const struct render_job *job, int passes_left)
{
	struct render_stats counts = renderer->batch.stats;
	canvas_draw_over(&renderer->canvas,
	                 job->overlay(job->data, counts.draw_calls + (unsigned)passes_left));
	renderer->batch.stats = counts;
}

static void draw_through(struct renderer *renderer, const struct render_job *job,
                         GLuint framebuffer)
{
	struct drawer *drawer = &renderer->canvas.drawer;
	drawer->rounds = renderer->presenter.format == SCANSTAGE_FORMAT_RGB565;
	drawer->frames.converter.dithers = renderer->presenter.dithers;
	canvas_draw_through(&renderer->canvas, renderer->list, &job->placement, job->buffer,
	                    framebuffer, &job->drawn);
	drawer->rounds = false;
}

bool renderer_draw(struct renderer *renderer, struct render_job *job, struct error *error)
{
	egl_make_current(&renderer->egl);
	struct canvas *canvas = &renderer->canvas;
	struct output_buffer *buffer = job->buffer;
	GLuint framebuffer = target_framebuffer(&renderer->egl, buffer, error);
	if (!framebuffer)
		return false;
	renderer->batch.stats = (struct render_stats){ 0 };
	renderer->proven_texels = 0;
	/* An overlay is in no list, so nothing would tell what it has changed. */
	if (job->overlay)
		renderer_forget(renderer);

	struct buffer_content content = renderer_content(renderer, &job->placement);
	uint64_t version = buffer->content.look == content.look ? buffer->content.version : 0;
	int passes = presenter_count_passes(&renderer->presenter, renderer->list, &job->placement,
	                                    buffer);
	job->drawn = presenter_damage(&renderer->presenter, &canvas->damage, version,
	                              &job->placement, buffer);
	if (passes && !job->overlay && draws_through(renderer, &job->placement)) {
		draw_through(renderer, job, framebuffer);
		passes = 0;
	} else if (passes) {
		canvas_draw(canvas, renderer->list);
	} else {
		texture_finish(&canvas->texture);
		canvas_draw_on(canvas, renderer->list, framebuffer, version);
	}
	if (job->overlay && (!passes || canvas->texture.id))
		draw_overlay(renderer, job, passes);
	if (passes)
		presenter_draw(&renderer->presenter, canvas, &job->placement, buffer, framebuffer,
		               &job->drawn);
	target_flush(&renderer->egl, buffer);
	buffer->content = content;
	buffer->is_written = false;
	return true;
}

void renderer_forget(struct renderer *renderer)
{
	damage_all(&renderer->canvas.damage);
}

bool renderer_read(struct renderer *renderer, struct output_buffer *buffer,
                   const struct scanstage_buffer *to, struct error *error)
{
	egl_make_current(&renderer->egl);
	return target_read(&renderer->egl, buffer, to, error);
}

size_t renderer_texture_bytes(const struct renderer *renderer)
{
	const struct drawer *drawer = &renderer->canvas.drawer;
	return drawer->atlas.bytes + frame_cache_bytes(&drawer->frames);
}

struct render_stats renderer_stats(const struct renderer *renderer)
{
	return renderer->batch.stats;
}
