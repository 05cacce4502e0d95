#include "frame/painter.h"

#include "base/log.h"
#include "frame/layout.h"
#include "pixel/format.h"

bool painter_init(struct painter *painter, sd_event *loop, const struct screen_settings *settings,
                  struct error *error)
{
	*painter = (struct painter){
		.format = settings->format,
		.quarter_turns = settings->quarter_turns,
	};
	struct output_settings wanted = {
		.name = settings->output,
		.width = settings->width,
		.height = settings->height,
		.refresh = settings->refresh,
		.format = settings->format,
	};
	painter->output = output_create(loop, &wanted, error);
	if (!painter->output)
		return false;
	painter->renderer = renderer_create(error);
	if (!painter->renderer)
		return false;
	log_info("drawing with %s", renderer_name(painter->renderer));
	return true;
}

void painter_finish(struct painter *painter)
{
	if (painter->output)
		output_make_current(painter->output);
	renderer_destroy(painter->renderer);
	output_destroy(painter->output);
	draw_list_finish(&painter->list);
}

struct affine painter_placement(const struct painter *painter, const struct stage *stage)
{
	if (!stage)
		return FLAT_PLACEMENT;
	return layout_place(stage, painter->output->width, painter->output->height,
	                    painter->quarter_turns);
}

static struct presentation draw_canvas(struct painter *painter, struct stage *stage)
{
	if (stage) {
		stage_emit(stage, &painter->list);
		stage->changed = false;
		stage->has_moving_effects = painter->list.moving;
	} else {
		draw_list_reset(&painter->list, 1, 1, COLOR_BLACK);
	}
	output_make_current(painter->output);
	renderer_draw(painter->renderer, &painter->list);
	return (struct presentation){
		.width = painter->output->width,
		.height = painter->output->height,
		.placement = painter_placement(painter, stage),
		.format = painter->format,
	};
}

void painter_draw(struct painter *painter, struct stage *stage)
{
	struct presentation presentation = draw_canvas(painter, stage);
	renderer_present(painter->renderer, &presentation, output_begin_draw(painter->output));
}

void painter_capture(struct painter *painter, struct stage *stage,
                     const struct scanstage_buffer *to)
{
	struct presentation presentation = draw_canvas(painter, stage);
	renderer_capture(painter->renderer, &presentation, to);
}

struct scanstage_buffer painter_create_buffer(const struct painter *painter,
                                              enum scanstage_format format)
{
	const struct output *output = painter->output;
	size_t stride = (size_t)output->width * pixel_size(format);
	return (struct scanstage_buffer){ xcalloc((size_t)output->height, stride),
		                          output->width,
		                          output->height,
		                          stride,
		                          format,
		                          NULL };
}
