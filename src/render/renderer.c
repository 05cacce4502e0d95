#include "render/renderer.h"

#include "base/log.h"
#include "draw/hash.h"
#include "render/drawer/upload.h"
#include "render/present.h"
#include "render/target.h"

struct renderer {
	struct egl egl;
	struct batch batch;
	struct canvas canvas;
	struct presenter presenter;
	int width, height; /* of the output */
	/* Where screen views meet the canvas, if the buffer does not allow blending. */
	struct {
		struct presenter presenter; /* zeroed until it is first needed */
		struct texture texture;
		struct buffer_content content;
	} wide;
	struct presenter bare; /* zeroed until it is first needed */
	bool is_wide, is_bare; /* for this list */
	struct filter filter;
	uint64_t filtered; /* the serial of the last list's output effect */
	struct output_buffer *tiny_buffer;
	struct precompiler precompiler;
	const struct draw_list *list;
	struct render_stats stats; /* the last frame's; the batch also draws between frames */
	size_t proven_texels;      /* the most that were found room for since the last frame */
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
	renderer->precompiler.batch = &renderer->batch;
	filter_init(&renderer->filter, &renderer->precompiler);
	if (!canvas_init(&renderer->canvas, &renderer->egl, &renderer->batch, error) ||
	    !presenter_init(&renderer->presenter, &renderer->filter, settings->format,
	                    settings->scanout_format, error) ||
	    !check_size(settings->width, settings->height, error))
		return false;
	renderer->width = settings->width;
	renderer->height = settings->height;
	renderer->canvas.drawer.format = settings->format;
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
	                 renderer->canvas.drawer.sprite_programs, renderer->egl.is_software);
	renderer->precompiler.takes_scenes = settings->format == SCANSTAGE_FORMAT_XRGB8888 &&
	                                     settings->scanout_format == settings->format;
	renderer->precompiler.takes_frames = settings->format == SCANSTAGE_FORMAT_RGB565;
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
		presenter_finish(&renderer->wide.presenter);
		presenter_finish(&renderer->bare);
		filter_finish(&renderer->filter);
		texture_finish(&renderer->wide.texture);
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

static bool prepare_last_pass(struct renderer *renderer, unsigned kind, struct error *error)
{
	unsigned bits = kind | (kind == PRESENT_DOTS ? PRESENT_HALO : 0);
	for (unsigned variant = 0; variant < PRESENT_VARIANTS; variant++)
		if (variant & bits && !renderer->presenter.programs[variant].id &&
		    !presenter_precompile(&renderer->presenter, &renderer->precompiler, variant,
		                          error))
			return false;
	return true;
}

bool renderer_prepare_shader(struct renderer *renderer, struct shader *shader,
                             struct shader_report *report, struct error *error)
{
	egl_make_current(&renderer->egl);
	if (shader->preset)
		return filter_prepare(&renderer->filter, shader, report, error);
	if (shader->whole_output)
		return prepare_last_pass(renderer, last_pass_kind(shader), error);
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

bool renderer_is_ready_for_model(const struct renderer *renderer, const struct model *model)
{
	return !(meshes_kinds_of(model, false) & ~renderer->canvas.drawer.meshes.warm_kinds);
}

bool renderer_prepare_model(struct renderer *renderer, const struct model *model,
                            struct error *error)
{
	egl_make_current(&renderer->egl);
	return precompile_model(&renderer->canvas.drawer, &renderer->precompiler, model, error);
}

void renderer_shed(struct renderer *renderer)
{
	egl_make_current(&renderer->egl);
	canvas_shed(&renderer->canvas);
	filter_shed(&renderer->filter, NULL);
	texture_finish(&renderer->presenter.rounded);
	texture_finish(&renderer->wide.presenter.rounded);
	texture_finish(&renderer->wide.texture);
}

void renderer_shed_idle(struct renderer *renderer)
{
	egl_make_current(&renderer->egl);
	pool_shed(&renderer->canvas.drawer.plan.pool);
	drawer_shed(&renderer->canvas.drawer, 1);
}

bool renderer_is_starved(const struct renderer *renderer)
{
	return !renderer->canvas.is_whole || renderer->batch.has_left_out ||
	       lacks_table(renderer) || renderer->filter.lacks_memory;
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

static void choose_passes(struct renderer *renderer)
{
	const struct draw_list *list = renderer->list;
	struct presenter *last = &renderer->presenter, *wide = &renderer->wide.presenter;
	renderer->is_wide = list->screen_views.count && (format_is_packed(last->format) ||
	                                                 last->format != last->scanout_format);
	if (!renderer->is_wide) {
		presenter_choose(last, list);
		return;
	}
	struct error error;
	if (!wide->batch && !presenter_init(wide, &renderer->filter, last->format,
	                                    SCANSTAGE_FORMAT_XRGB8888, &error))
		log_bug("%s", error.message);
	presenter_choose(wide, list);
	/* The canvas is in the palette's colours by then, and a dither leaves those alone. */
	bool dithers = false;
	array_for_each(view, &list->screen_views)
		for (size_t i = 0; list->is_indexed && i < view->count; i++)
			dithers |= draw_view_quad(list, view, i)->dithers;
	presenter_choose(last, &(struct draw_list){ .palette = list->palette, .dither = dithers });
}

static void set_list(struct renderer *renderer, const struct draw_list *list, bool is_bare)
{
	renderer->is_bare = is_bare;
	egl_make_current(&renderer->egl);
	if (renderer_is_starved(renderer) || renderer_is_behind(renderer))
		renderer_forget(renderer);
	const struct shader *effect = list->output_effect.shader;
	if (!is_bare && renderer->filtered != (effect ? effect->serial : 0)) {
		filter_shed(&renderer->filter, effect);
		renderer->filtered = effect ? effect->serial : 0;
	}
	renderer->list = list;
	renderer->canvas.drawer.shortfalls.count = 0;
	damage_update(&renderer->canvas.damage, list);
	if (list->screen_views.count)
		damage_update_screen(&renderer->canvas.screen_damage, &renderer->canvas.damage,
		                     list, renderer->width, renderer->height);
	choose_passes(renderer);
	if (lacks_table(renderer)) {
		renderer_shed(renderer);
		choose_passes(renderer);
	}
}

void renderer_set_list(struct renderer *renderer, const struct draw_list *list)
{
	set_list(renderer, list, false);
}

void renderer_set_bare_list(struct renderer *renderer, const struct draw_list *list)
{
	set_list(renderer, list, true);
	struct error error;
	if (!renderer->bare.batch &&
	    !presenter_init(&renderer->bare, &renderer->filter, SCANSTAGE_FORMAT_XRGB8888,
	                    SCANSTAGE_FORMAT_XRGB8888, &error))
		log_bug("%s", error.message);
}

const struct scanstage_palette *renderer_palette(const struct renderer *renderer)
{
	return renderer->presenter.table ? &renderer->presenter.table->palette : NULL;
}

/* The one that shows the canvas. */
static const struct presenter *first_presenter(const struct renderer *renderer)
{
	if (renderer->is_bare)
		return &renderer->bare;
	return renderer->is_wide ? &renderer->wide.presenter : &renderer->presenter;
}

static bool draws_through(const struct renderer *renderer, const struct affine *placement)
{
	const struct draw_list *list = renderer->list;
	return !renderer->is_bare &&
	       presenter_takes_frame(first_presenter(renderer), list, placement) &&
	       frame_cache_uploads(
		       &renderer->canvas.drawer.frames,
		       draw_view_quad(list, draw_list_lone_frame(list), 0)->paint.image->buffer);
}

struct buffer_content renderer_content(const struct renderer *renderer,
                                       const struct affine *placement)
{
	uint64_t look = presenter_look(first_presenter(renderer), placement) +
	                draws_through(renderer, placement);
	if (renderer->is_bare)
		look = ~look;
	if (renderer->list->screen_views.count)
		look = hash_word(look, renderer->presenter.colors + 1);
	return (struct buffer_content){ renderer->canvas.damage.version, look };
}

static void draw_overlay(struct renderer *renderer, const struct render_job *job, int passes_left)
{
	struct render_stats counts = renderer->batch.stats;
	canvas_draw_over(&renderer->canvas,
	                 job->overlay(job->data, counts.draw_calls + (unsigned)passes_left));
	renderer->batch.stats = counts;
}

/* The part of the job's buffer that is out of date, if it holds `version`. */
static struct region find_damage(const struct renderer *renderer, const struct render_job *job,
                                 uint64_t version)
{
	const struct canvas *canvas = &renderer->canvas;
	struct region region = presenter_damage(first_presenter(renderer), &canvas->damage, version,
	                                        &job->placement, job->buffer);
	if (!renderer->list->screen_views.count)
		return region;
	struct region over = damage_since(&canvas->screen_damage, version);
	for (int i = 0; i < over.count; i++)
		region_add(&region, over.boxes[i]);
	region_separate(&region);
	struct box all = { 0, 0, job->buffer->width, job->buffer->height };
	return region_area(&region) == box_area(all) ? REGION_OF(all) : region;
}

static uint64_t version_in(struct buffer_content content, struct buffer_content wanted)
{
	return content.look == wanted.look ? content.version : 0;
}

static void draw_canvas(struct renderer *renderer, struct presenter *presenter,
                        const struct render_job *job, GLuint framebuffer, uint64_t version)
{
	struct canvas *canvas = &renderer->canvas;
	const struct draw_list *list = renderer->list;
	int passes = presenter_count_passes(presenter, list, &job->placement, job->buffer);
	/* What lies under screen views has to be kept. */
	passes = MAX(passes, list->screen_views.count > 0);
	if (passes && !job->overlay && draws_through(renderer, &job->placement)) {
		canvas_draw_through(canvas, list, &job->placement, job->buffer, framebuffer,
		                    &job->drawn);
		return;
	}
	if (passes) {
		canvas_draw(canvas, list);
	} else {
		texture_finish(&canvas->texture);
		canvas_draw_on(canvas, list, framebuffer, version);
	}
	if (job->overlay && (!passes || canvas->texture.id))
		draw_overlay(renderer, job, passes);
	if (passes)
		presenter_draw(presenter, canvas, &job->placement, job->buffer, framebuffer,
		               &job->drawn);
}

/* Brings a target of the buffer's size up from `version`, and sets the job's `drawn`. */
static void draw_on(struct renderer *renderer, struct presenter *presenter, struct render_job *job,
                    GLuint framebuffer, uint64_t version)
{
	struct canvas *canvas = &renderer->canvas;
	const struct draw_list *list = renderer->list;
	job->drawn = find_damage(renderer, job, version);
	if (list->screen_views.count && !list->views.count) {
		canvas_draw_pictures(canvas, list);
		canvas_draw_screen(canvas, framebuffer, &job->drawn, (struct box){ 0 },
		                   list->background);
		return;
	}
	draw_canvas(renderer, presenter, job, framebuffer, version);
	if (list->screen_views.count) {
		struct box all = { 0, 0, job->buffer->width, job->buffer->height };
		canvas_draw_screen(canvas, framebuffer, &job->drawn,
		                   placement_cover(&job->placement, list->width, list->height, all),
		                   presenter_border(presenter));
	}
}

static bool draw_wide(struct renderer *renderer, struct render_job *job, GLuint framebuffer,
                      struct buffer_content content, struct error *error)
{
	struct texture *texture = &renderer->wide.texture;
	uint64_t version = texture->id ? version_in(renderer->wide.content, content) : 0;
	if (!texture_resize_bgra(texture, renderer->width, renderer->height) ||
	    !texture_make_target(texture)) {
		renderer_shed(renderer);
		return error_set(error, "out of texture memory for a frame");
	}
	draw_on(renderer, &renderer->wide.presenter, job, texture_framebuffer(texture), version);
	renderer->wide.content = content;
	job->drawn = find_damage(renderer, job, version_in(job->buffer->content, content));
	presenter_copy(&renderer->presenter, texture, framebuffer, &job->drawn);
	return true;
}

bool renderer_draw(struct renderer *renderer, struct render_job *job, struct error *error)
{
	egl_make_current(&renderer->egl);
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
	if (!renderer->is_wide)
		draw_on(renderer, renderer->is_bare ? &renderer->bare : &renderer->presenter, job,
		        framebuffer, version_in(buffer->content, content));
	else if (!draw_wide(renderer, job, framebuffer, content, error))
		return false;
	target_flush(&renderer->egl, buffer);
	renderer->stats = renderer->batch.stats;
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
	return drawer->atlas.bytes + drawer->meshes.store.bytes +
	       frame_cache_bytes(&drawer->frames);
}

struct render_stats renderer_stats(const struct renderer *renderer)
{
	return renderer->stats;
}
