#include "frame/painter.h"

#include "base/log.h"
#include "frame/layout.h"
#include "pixel/format.h"
#include "render/color_table.h"

void painter_init(struct painter *painter, const struct screen_settings *settings)
{
	*painter = (struct painter){
		.texture_budget = settings->texture_budget,
		.format = settings->format,
		.quarter_turns = settings->quarter_turns,
		.aspect = settings->aspect,
	};
}

static void drop_output(struct painter *painter)
{
	if (!painter->output)
		return;
	output_make_current(painter->output);
	renderer_destroy(painter->renderer);
	output_destroy(painter->output);
}

bool painter_take_output(struct painter *painter, struct output *output, struct error *error)
{
	output_make_current(output);
	struct renderer *renderer = renderer_create(painter->format, output->format, error);
	if (!renderer) {
		output_destroy(output);
		return false;
	}
	if (painter->texture_budget)
		renderer_set_texture_budget(renderer, painter->texture_budget);
	/* The console must not show between two outputs. */
	if (painter->output)
		painter->output->restores_screen = false;
	drop_output(painter);
	painter->output = output;
	painter->renderer = renderer;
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
static void draw_overlay(struct painter *painter, const struct stage *stage)
{
	struct affine placement = painter_placement(painter, stage);
	double x_scale = hypot(placement.x.x, placement.x.y);
	double y_scale = hypot(placement.y.x, placement.y.y);
	const struct output *output = painter->output;
	bool is_turned = painter->quarter_turns % 2;
	double width = fmin((is_turned ? output->height : output->width) / x_scale, stage->width);
	double height = fmin((is_turned ? output->width : output->height) / y_scale, stage->height);
	struct rect visible = { (stage->width - width) / 2, (stage->height - height) / 2, width,
		                height };

	struct overlay_figures figures = {
		.draw_calls = renderer_stats(painter->renderer).draw_calls + painter->present_calls,
		.drawn = painter->list.drawn,
		.culled = painter->list.culled,
	};
	int scale = MAX((int)(fmin(width, height) / 240), 1);
	renderer_draw_over(painter->renderer,
	                   overlay_emit(painter->overlay, &figures, visible, scale));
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

static struct presentation draw_canvas(struct painter *painter, struct stage *stage)
{
	if (stage) {
		stage_emit(stage, &painter->list);
		stage_note_drawn(stage, &painter->list);
	} else {
		draw_list_reset(&painter->list, 1, 1, COLOR_BLACK);
	}
	output_make_current(painter->output);
	renderer_draw(painter->renderer, &painter->list);
	if (painter->overlay && stage)
		draw_overlay(painter, stage_bottom(stage));
	return (struct presentation){
		.width = painter->output->width,
		.height = painter->output->height,
		.placement = painter_placement(painter, stage),
	};
}

void painter_draw(struct painter *painter, struct stage *stage)
{
	struct presentation presentation = draw_canvas(painter, stage);
	unsigned canvas_calls = renderer_stats(painter->renderer).draw_calls;
	renderer_present(painter->renderer, &presentation, output_begin_draw(painter->output));
	painter->present_calls = renderer_stats(painter->renderer).draw_calls - canvas_calls;
	note_memory(painter);
	if (painter->format == SCANSTAGE_FORMAT_INDEXED8)
		painter->output->palette = *renderer_palette(painter->renderer);
}

void painter_capture(struct painter *painter, struct stage *stage,
                     const struct scanstage_buffer *to)
{
	struct presentation presentation = draw_canvas(painter, stage);
	renderer_capture(painter->renderer, &presentation, to);
}

/*
 * A widened frame has few colours, so nearly every search is spared by remembering the last ones.
 */
static void recover_indices(const struct scanstage_buffer *to, const struct scanstage_buffer *from)
{
	struct scanstage_palette shown = *to->palette;
	for (int i = 0; i < shown.count; i++)
		shown.colors[i] = pixel_to_color(pixel_from_color(shown.colors[i], from->format),
		                                 from->format);

	uint32_t known[1 << 12] = { 0 }; /* a colour above its index */
	known[0] = color_table_search(&shown, 0);
	uint8_t *rgb = xcalloc((size_t)from->width, 3);
	for (int y = 0; y < from->height; y++) {
		pixel_read_rgb_row(rgb, from, y);
		uint8_t *row = pixel_row(to, y);
		for (size_t x = 0; x < (size_t)from->width; x++) {
			uint32_t color =
				(uint32_t)(rgb[3 * x] << 16 | rgb[3 * x + 1] << 8 | rgb[3 * x + 2]);
			uint32_t *slot = &known[color * 0x9e3779b1 >> 20];
			if (*slot >> 8 != color)
				*slot = color << 8 | color_table_search(&shown, color);
			row[x] = (uint8_t)*slot;
		}
	}
	free(rgb);
}

bool painter_read(struct painter *painter, struct scanstage_buffer *picture, struct error *error)
{
	struct output *output = painter->output;
	struct scanstage_buffer shown = output_create_buffer(output, output->shown_format);
	bool read = output_read(output, &shown, error);
	if (read && shown.format == painter->format) {
		*picture = shown;
		return true;
	}
	if (read) {
		*picture = output_create_buffer(output, painter->format);
		if (picture->palette && !shown.palette) {
			*picture->palette = output->shown_palette;
			recover_indices(picture, &shown);
		} else {
			pixel_convert(picture, &shown);
		}
	}
	free(shown.pixels);
	return read;
}
