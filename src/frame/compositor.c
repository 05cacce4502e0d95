#include "frame/compositor.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "draw/hash.h"
#include "frame/layout.h"
#include "pixel/format.h"
#include "pixel/palette.h"

#define MAX_PICTURE_HALVINGS 4
#define HALVED_FOR NS_PER_SECOND

void compositor_init(struct compositor *compositor, const struct screen_settings *settings)
{
	*compositor = (struct compositor){ .settings = *settings };
	compositor->list.is_indexed = settings->output.format == SCANSTAGE_FORMAT_INDEXED8;
}

/* The stills of a transition and of a screenshot, and the screenshot as PNG and as text. */
static ptrdiff_t capture_bytes(const struct output *output)
{
	return (ptrdiff_t)output->width * output->height *
	       (4 * (ptrdiff_t)pixel_size(output->format) + 8);
}

static void drop_output(struct compositor *compositor)
{
	if (!compositor->output)
		return;
	memory_set_aside(-capture_bytes(compositor->output));
	output_buffer_destroy(compositor->offscreen);
	compositor->offscreen = NULL;
	output_retire(compositor->output);
	renderer_destroy(compositor->renderer);
	output_destroy(compositor->output);
}

static bool draw_direct(void *compositor, const struct output_state *state,
                        struct output_buffer *to, struct error *error)
{
	return compositor_render_direct(compositor, state, to, error);
}

bool compositor_take_output(struct compositor *compositor, struct output *output,
                            struct error *error)
{
	struct renderer_settings settings = {
		.gbm = output->gbm,
		.in_software = output->is_stand_in,
		.width = output->width,
		.height = output->height,
		.format = compositor->settings.output.format,
		.scanout_format = output->format,
		.texture_budget = compositor->settings.texture_budget,
	};
	struct renderer *renderer = renderer_create(&settings, error);
	if (!renderer) {
		error_add_context(error, "%s", output->name);
		output_destroy(output);
		return false;
	}
	/* The console must not show between two outputs. */
	if (compositor->output)
		compositor->output->restores_screen = false;
	drop_output(compositor);
	memory_set_aside(capture_bytes(output));
	output->direct.draw = draw_direct;
	output->direct.data = compositor;
	compositor->output = output;
	compositor->renderer = renderer;
	compositor->warmed = compositor->warmed_own = 0;
	return true;
}

void compositor_finish(struct compositor *compositor)
{
	overlay_destroy(compositor->overlay);
	drop_output(compositor);
	object_unref((struct object *)compositor->effects);
	shortage_finish(&compositor->shortage);
	draw_list_finish(&compositor->list);
}

static int square_width(const struct compositor *compositor)
{
	const struct output *output = compositor->output;
	return layout_square_width(output->name, output->width, output->height,
	                           compositor->settings.aspect);
}

double compositor_pixel_aspect(const struct compositor *compositor)
{
	return (double)square_width(compositor) / compositor->output->width;
}

struct box compositor_area(const struct compositor *compositor)
{
	int width = square_width(compositor), height = compositor->output->height;
	return compositor->settings.quarter_turns % 2 ? (struct box){ 0, 0, height, width }
	                                              : (struct box){ 0, 0, width, height };
}

static struct screen_shape shape_of(const struct compositor *compositor)
{
	return (struct screen_shape){ compositor->output->width, compositor->output->height,
		                      square_width(compositor),
		                      compositor->settings.quarter_turns };
}

struct affine compositor_placement(const struct compositor *compositor, const struct stage *stage)
{
	struct screen_shape shape = shape_of(compositor);
	return stage ? layout_on_screen(stage, &shape) : FLAT_PLACEMENT;
}

struct look compositor_look(const struct compositor *compositor, const struct stage *bottom,
                            const struct stack *stack)
{
	struct screen_shape shape = shape_of(compositor);
	return look_find(compositor->effects, bottom, stack, &shape, compositor->settings.grid);
}

enum scanstage_format compositor_format(const struct compositor *compositor, bool is_bare)
{
	return is_bare ? SCANSTAGE_FORMAT_XRGB8888 : compositor->settings.output.format;
}

/* In the corner of what the output shows of the canvas, and about as large as at 240 lines. */
static const struct draw_list *emit_overlay(void *data, unsigned draw_calls)
{
	struct compositor *compositor = data;
	const struct draw_list *list = &compositor->list;
	struct affine placement = compositor->placement;
	double x_scale = hypot(placement.x.x, placement.x.y);
	double y_scale = hypot(placement.y.x, placement.y.y);
	const struct output *output = compositor->output;
	bool is_turned = compositor->settings.quarter_turns % 2;
	double width = fmin((is_turned ? output->height : output->width) / x_scale, list->width);
	double height = fmin((is_turned ? output->width : output->height) / y_scale, list->height);
	struct rect visible = { (list->width - width) / 2, (list->height - height) / 2, width,
		                height };

	int scale = MAX((int)(fmin(width, height) / 240), 1);
	return overlay_emit(compositor->overlay, &compositor->list, draw_calls, visible, scale);
}

static void note_memory(struct compositor *compositor)
{
	struct draw_list *list = &compositor->list;
	if (list->picture_halvings > 0 && list->pictures.count > 0)
		shortfall_add(&list->shortfalls, NULL, false);
	shortage_update(&compositor->shortage, compositor->output->name, &list->shortfalls);
}

static void note_overflow(struct compositor *compositor, const struct stage *stage)
{
	if (!stage || !draw_list_is_full(&compositor->list))
		return;
	/* With its name, since another stage may come to have the same address. */
	const char *name = stage->object.name;
	uint64_t identity = hash_bytes((uintptr_t)stage, name, strlen(name));
	if (identity == compositor->overflowed)
		return;
	compositor->overflowed = identity;
	log_client("%s: more than one frame may hold; its last nodes are left out", name);
}

static const struct stage *emit(struct compositor *compositor, struct composition composition)
{
	struct screen_shape shape = shape_of(compositor);
	return composition_emit(&composition, &shape, compositor->overlay, &compositor->list,
	                        compositor->outlooks);
}

void compositor_set(struct compositor *compositor, struct composition composition)
{
	compositor->composition = composition;
	const struct mix *mix = composition.mix;
	struct look look;
	if (compositor->effects && (!mix || mix->has_bare_stills)) {
		look = compositor_look(compositor,
		                       mix ? mix->bottom : stack_bottom(composition.stack),
		                       composition.stack);
		composition.look = &look;
		composition.effects = compositor->effects;
	}
	compositor->stage = emit(compositor, composition);
	note_overflow(compositor, stack_top(composition.stack));
	compositor->placement = composition.look
	                                ? composition.look->placement
	                                : compositor_placement(compositor, compositor->stage);
	(composition.is_bare ? renderer_set_bare_list : renderer_set_list)(compositor->renderer,
	                                                                   &compositor->list);
}

void compositor_upload(struct compositor *compositor, const struct stack *stack)
{
	emit(compositor, (struct composition){ .stack = stack });
	renderer_upload(compositor->renderer, &compositor->list);
}

bool compositor_lets_plane_scale(const struct compositor *compositor)
{
	return compositor->settings.scaling == SCALING_AUTO && compositor->output->can_scale;
}

struct scanout compositor_scanout(const struct compositor *compositor, bool plane_scales)
{
	const struct scanstage_palette *palette = renderer_palette(compositor->renderer);
	struct plane_share share = {
		.scales = plane_scales && !compositor->list.output_effect.shader,
		.borders = !palette || palette->colors[palette_nearest(palette, 0)] == 0,
	};
	struct scanout whole = output_whole_screen(compositor->output);
	if (!compositor->stage || compositor->list.screen_views.count)
		return whole;
	return layout_scanout(&compositor->placement, compositor->list.width,
	                      compositor->list.height, whole.box, share);
}

bool compositor_is_current(const struct compositor *compositor)
{
	const struct output_state *latest = output_latest(compositor->output);
	if (!compositor->output->has_frame)
		return false;
	struct affine placement =
		latest->buffer->picture
			? compositor->placement
			: layout_in_buffer(compositor->placement, output_state_scanout(latest));
	struct buffer_content wanted = renderer_content(compositor->renderer, &placement);
	return latest->buffer->content.version == wanted.version &&
	       latest->buffer->content.look == wanted.look;
}

/* Lists the stack again with smaller off-screen pictures, unless they are tiny already. */
static bool halve_pictures(struct compositor *compositor)
{
	if (compositor->list.picture_halvings == MAX_PICTURE_HALVINGS)
		return false;
	compositor->list.picture_halvings++;
	compositor->halved_until = monotonic_now() + HALVED_FOR;
	renderer_shed_idle(compositor->renderer);
	compositor_set(compositor, compositor->composition);
	return true;
}

bool compositor_render(struct compositor *compositor, struct output_buffer *buffer,
                       struct scanout scanout, struct region *drawn, struct error *error)
{
	struct render_job job = {
		.buffer = buffer,
		.placement = layout_in_buffer(compositor->placement, scanout),
		.overlay = compositor->overlay && compositor->stage ? emit_overlay : NULL,
		.data = compositor,
	};
	struct draw_list *list = &compositor->list;
	do {
		if (!renderer_draw(compositor->renderer, &job, error))
			return false;
	} while (renderer_lacks_pictures(compositor->renderer) && halve_pictures(compositor));
	*drawn = job.drawn;
	list->is_unfinished |= renderer_is_behind(compositor->renderer);
	renderer_list_shortfalls(compositor->renderer, &list->shortfalls);
	note_memory(compositor);
	compositor->stats = renderer_stats(compositor->renderer);
	return true;
}

bool compositor_render_direct(struct compositor *compositor, const struct output_state *state,
                              struct output_buffer *buffer, struct error *error)
{
	struct pixel_buffer *picture = state->buffer->picture;
	struct image *image = image_from_buffer(picture, picture->width, picture->height);
	int scale = howmany(MAX(buffer->width, buffer->height), MAX_TEXTURE_SIZE);
	struct draw_list list = { 0 };
	draw_list_reset(&list, howmany(buffer->width, scale), howmany(buffer->height, scale),
	                COLOR_BLACK);
	list.dither = compositor->list.dither;
	struct draw_quad quad = {
		.placement = { .x.x = 1.0 / scale, .y.y = 1.0 / scale, .origin.z = 1 },
		.shape = rect_from_box(state->box),
		.paint = { FILL_IMAGE, COLOR_WHITE, { image }, rect_from_box(state->source) },
		.smooth = state->is_smooth,
	};
	draw_list_add(&list, &quad, 0, 0);
	draw_list_end_view(&list, 0,
	                   &FLAT_VOLUME(((struct rect){ 0, 0, list.width, list.height })));

	struct render_job job = { .buffer = buffer,
		                  .placement = { .x.x = scale, .y.y = scale, .origin.z = 1 } };
	renderer_set_list(compositor->renderer, &list);
	bool is_drawn = renderer_draw(compositor->renderer, &job, error);
	draw_list_finish(&list);
	resource_unref(&image->resource);
	return is_drawn;
}

/* A video has more colours on a plane than RGB565 has, but the 8-bit formats are a look. */
static bool begin_direct(struct compositor *compositor, struct output_state *frame)
{
	struct output *output = compositor->output;
	const struct screen_settings *settings = &compositor->settings;
	if (settings->scaling != SCALING_AUTO || settings->output.scanout_format ||
	    format_is_packed(settings->output.format) || compositor->overlay)
		return false;
	struct pixel_buffer *picture =
		layout_direct(&compositor->list, &compositor->placement,
	                      output_whole_screen(output).box, output->can_scale, frame);
	bool needs_rounding = picture && picture->format == BUFFER_XRGB8888 &&
	                      settings->output.format != SCANSTAGE_FORMAT_XRGB8888;
	if (!picture || needs_rounding || !output_begin_direct(output, picture, frame))
		return false;
	frame->buffer->content = renderer_content(compositor->renderer, &compositor->placement);
	compositor->stats = (struct render_stats){ 0 };
	note_memory(compositor);
	return true;
}

bool compositor_begin(struct compositor *compositor, struct scanout scanout,
                      struct output_state *frame, struct error *error)
{
	struct output *output = compositor->output;
	enum output_begun begun = output_begin(output, scanout, frame, error);
	/* On a Pi, buffers and textures come out of the same memory. */
	if (begun == OUTPUT_NO_MEMORY) {
		renderer_shed(compositor->renderer);
		begun = output_begin(output, scanout, frame, error);
	}
	if (begun == OUTPUT_REFUSED)
		begun = output_begin(output, output_whole_screen(output), frame, error);
	return begun == OUTPUT_BEGUN;
}

enum composed compositor_draw(struct compositor *compositor, struct composition composition,
                              struct output_state *frame, struct error *error)
{
	struct output *output = compositor->output;
	if (compositor->list.picture_halvings && monotonic_now() > compositor->halved_until)
		compositor->list.picture_halvings = 0;
	compositor_set(compositor, composition);
	if (compositor_is_current(compositor)) {
		note_memory(compositor);
		return COMPOSED_NOTHING;
	}
	if (begin_direct(compositor, frame))
		return COMPOSED_FRAME;
	struct scanout scanout = compositor->settings.scaling == SCALING_AUTO
	                                 ? compositor_scanout(compositor, output->can_scale)
	                                 : output_whole_screen(output);
	if (!compositor_begin(compositor, scanout, frame, error))
		return COMPOSED_FAILURE;
	scanout = output_state_scanout(frame);
	if (!compositor_render(compositor, frame->buffer, scanout, &frame->damage, error))
		return COMPOSED_FAILURE;

	/* No buffer is newer than the last frame, so what it lacked covers what that lacks. */
	const struct output_state *last = output_latest(output);
	if (!output->has_frame || last->buffer->picture ||
	    !scanout_equal(scanout, output_state_scanout(last)) ||
	    last->buffer->content.look != frame->buffer->content.look)
		frame->damage.count = 0;
	if (compositor->settings.output.format == SCANSTAGE_FORMAT_INDEXED8)
		frame->palette = *renderer_palette(compositor->renderer);
	return COMPOSED_FRAME;
}
