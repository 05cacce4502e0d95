#include "frame/painter.h"

#include "base/log.h"
#include "frame/layout.h"
#include "pixel/palette.h"

void painter_init(struct painter *painter, const struct screen_settings *settings)
{
	*painter = (struct painter){
		.texture_budget = settings->texture_budget,
		.format = settings->format,
		.scaling = settings->scaling,
		.quarter_turns = settings->quarter_turns,
		.aspect = settings->aspect,
	};
}

static void drop_output(struct painter *painter)
{
	if (!painter->output)
		return;
	output_buffer_destroy(painter->offscreen);
	painter->offscreen = NULL;
	output_retire(painter->output);
	renderer_destroy(painter->renderer);
	output_destroy(painter->output);
}

bool painter_take_output(struct painter *painter, struct output *output, struct error *error)
{
	struct renderer_settings settings = {
		.gbm = output->gbm,
		.in_software = output->is_stand_in,
		.width = output->width,
		.height = output->height,
		.format = painter->format,
		.scanout_format = output->format,
		.texture_budget = painter->texture_budget,
	};
	struct renderer *renderer = renderer_create(&settings, error);
	if (!renderer) {
		error_add_context(error, "%s", output->name);
		output_destroy(output);
		return false;
	}
	/* The console must not show between two outputs. */
	if (painter->output)
		painter->output->restores_screen = false;
	drop_output(painter);
	painter->output = output;
	painter->renderer = renderer;
	painter->warmed = 0;
	return true;
}

void painter_finish(struct painter *painter)
{
	overlay_destroy(painter->overlay);
	drop_output(painter);
	draw_list_finish(&painter->list);
}

static int square_width(const struct painter *painter)
{
	const struct output *output = painter->output;
	return layout_square_width(output->name, output->width, output->height, painter->aspect);
}

double painter_pixel_aspect(const struct painter *painter)
{
	return (double)square_width(painter) / painter->output->width;
}

struct box painter_area(const struct painter *painter)
{
	int width = square_width(painter), height = painter->output->height;
	return painter->quarter_turns % 2 ? (struct box){ 0, 0, height, width }
	                                  : (struct box){ 0, 0, width, height };
}

struct affine painter_placement(const struct painter *painter, const struct stage *stage)
{
	if (!stage)
		return FLAT_PLACEMENT;
	int width = square_width(painter);
	struct affine placement = layout_place(stage_bottom(stage), width, painter->output->height,
	                                       painter->quarter_turns);
	return layout_stretch(placement, width, painter->output->width);
}

/* In the corner of what the output shows of the canvas, and about as large as at 240 lines. */
static const struct draw_list *emit_overlay(void *data, unsigned draw_calls)
{
	struct painter *painter = data;
	const struct stage *stage = stage_bottom(painter->stage);
	struct affine placement = painter->placement;
	double x_scale = hypot(placement.x.x, placement.x.y);
	double y_scale = hypot(placement.y.x, placement.y.y);
	const struct output *output = painter->output;
	bool is_turned = painter->quarter_turns % 2;
	double width = fmin((is_turned ? output->height : output->width) / x_scale, stage->width);
	double height = fmin((is_turned ? output->width : output->height) / y_scale, stage->height);
	struct rect visible = { (stage->width - width) / 2, (stage->height - height) / 2, width,
		                height };

	struct overlay_figures figures = {
		.draw_calls = draw_calls,
		.drawn = painter->list.drawn,
		.culled = painter->list.culled,
	};
	int scale = MAX((int)(fmin(width, height) / 240), 1);
	return overlay_emit(painter->overlay, &figures, visible, scale);
}

static void note_memory(struct painter *painter)
{
	bool is_starved = renderer_is_starved(painter->renderer);
	if (is_starved && !painter->is_starved)
		log_error("%s: out of texture memory, so parts of the picture are left out; "
		          "use fewer or smaller pictures and effects",
		          painter->output->name);
	else if (!is_starved && painter->is_starved)
		log_info("%s: the picture is whole again", painter->output->name);
	painter->is_starved = is_starved;
}

void painter_set_stage(struct painter *painter, struct stage *stage)
{
	if (stage) {
		stage_emit(stage, &painter->list);
		stage_note_drawn(stage, &painter->list);
	} else {
		draw_list_reset(&painter->list, 1, 1, COLOR_BLACK);
	}
	painter->stage = stage;
	painter->placement = painter_placement(painter, stage);
	renderer_set_list(painter->renderer, &painter->list);
}

void painter_upload(struct painter *painter, struct stage *stage)
{
	stage_emit(stage, &painter->list);
	renderer_upload(painter->renderer, &painter->list);
}

bool painter_lets_plane_scale(const struct painter *painter)
{
	return painter->scaling == SCALING_AUTO && painter->output->can_scale;
}

struct scanout painter_scanout(const struct painter *painter, bool plane_scales)
{
	const struct scanstage_palette *palette = renderer_palette(painter->renderer);
	struct plane_share share = {
		.scales = plane_scales && !painter->list.output_effect.shader,
		.borders = !palette || palette->colors[palette_nearest(palette, 0)] == 0,
	};
	struct scanout whole = output_whole_screen(painter->output);
	return painter->stage ? layout_scanout(&painter->placement, painter->list.width,
	                                       painter->list.height, whole.box, share)
	                      : whole;
}

static struct buffer_content content_for(const struct painter *painter, struct scanout scanout)
{
	struct affine placement = layout_in_buffer(painter->placement, scanout);
	return renderer_content(painter->renderer, &placement);
}

bool painter_is_current(const struct painter *painter)
{
	const struct output_state *latest = output_latest(painter->output);
	if (!painter->output->has_frame)
		return false;
	struct buffer_content wanted = content_for(painter, output_state_scanout(latest));
	return latest->buffer->content.version == wanted.version &&
	       latest->buffer->content.look == wanted.look;
}

bool painter_render(struct painter *painter, struct output_buffer *buffer, struct scanout scanout,
                    struct region *drawn, struct error *error)
{
	struct render_job job = {
		.buffer = buffer,
		.placement = layout_in_buffer(painter->placement, scanout),
		.overlay = painter->overlay && painter->stage ? emit_overlay : NULL,
		.data = painter,
	};
	if (!renderer_draw(painter->renderer, &job, error))
		return false;
	*drawn = job.drawn;
	painter->stats = renderer_stats(painter->renderer);
	return true;
}

bool painter_begin(struct painter *painter, struct scanout scanout, struct output_state *frame,
                   struct error *error)
{
	struct output *output = painter->output;
	enum output_begun begun = output_begin(output, scanout, frame, error);
	/* On a Pi, buffers and textures come out of the same memory. */
	if (begun == OUTPUT_NO_MEMORY) {
		renderer_shed(painter->renderer);
		begun = output_begin(output, scanout, frame, error);
	}
	if (begun == OUTPUT_REFUSED)
		begun = output_begin(output, output_whole_screen(output), frame, error);
	return begun == OUTPUT_BEGUN;
}

enum painted painter_draw(struct painter *painter, struct stage *stage, struct output_state *frame,
                          struct error *error)
{
	struct output *output = painter->output;
	painter_set_stage(painter, stage);
	if (painter_is_current(painter))
		return PAINTED_NOTHING;
	struct scanout scanout = painter->scaling == SCALING_AUTO
	                                 ? painter_scanout(painter, output->can_scale)
	                                 : output_whole_screen(output);
	if (!painter_begin(painter, scanout, frame, error))
		return PAINTED_FAILURE;
	scanout = output_state_scanout(frame);
	if (!painter_render(painter, frame->buffer, scanout, &frame->damage, error))
		return PAINTED_FAILURE;
	note_memory(painter);

	/* No buffer is newer than the last frame, so what it lacked covers what that lacks. */
	const struct output_state *last = output_latest(output);
	if (!output->has_frame || !scanout_equal(scanout, output_state_scanout(last)) ||
	    last->buffer->content.look != frame->buffer->content.look)
		frame->damage.count = 0;
	if (painter->format == SCANSTAGE_FORMAT_INDEXED8)
		frame->palette = *renderer_palette(painter->renderer);
	return PAINTED_FRAME;
}
