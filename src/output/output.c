#include <assert.h>

#include "base/alloc.h"
#include "base/log.h"
#include "output/impl.h"
#include "pixel/format.h"

void output_finish_creating(struct output *output, const struct output_settings *settings)
{
	output->restores_screen = true;
	output->shown_format = output->format;
	output->palette.count = output->shown_palette.count = 1;
	if (settings->format == SCANSTAGE_FORMAT_INDEXED8 && output->format != settings->format) {
		output->indices = output_create_buffer(output, settings->format);
		output->indices.palette = &output->palette;
	}
}

void output_destroy(struct output *output)
{
	if (!output)
		return;
	free(output->indices.pixels);
	output->impl->destroy(output);
}

const char *output_format_name(const struct output *output)
{
	static const char *const names[] = {
		[SCANSTAGE_FORMAT_RGB565] = "RGB565",
		[SCANSTAGE_FORMAT_RGB332] = "RGB332",
		[SCANSTAGE_FORMAT_XRGB8888] = "XRGB8888",
		[SCANSTAGE_FORMAT_INDEXED8] = "C8",
	};
	return names[output->format];
}

void output_log(const struct output *output)
{
	log_info("%s%s%s: %dx%d@%.4g, %s", output->name, output->device ? " on " : "",
	         output->device ? output->device : "", output->width, output->height,
	         (double)NS_PER_SECOND / (double)output->period, output_format_name(output));
}

enum output_status output_check(struct output *output, struct error *error)
{
	return output->impl->check ? output->impl->check(output, error) : OUTPUT_READY;
}

void output_reset(struct output *output)
{
	output->has_frame = false;
	output->impl->reset(output);
}

bool output_switch_off(struct output *output, struct error *error)
{
	output_reset(output);
	return !output->impl->switch_off || output->impl->switch_off(output, error);
}

void output_prepare_loan(struct output *output)
{
	if (output->impl->keep_lit)
		output->impl->keep_lit(output);
	output_reset(output);
}

struct scanstage_buffer output_create_buffer(const struct output *output,
                                             enum scanstage_format format)
{
	size_t stride = (size_t)output->width * pixel_size(format);
	size_t size = roundup(stride * (size_t)output->height, _Alignof(struct scanstage_palette));
	struct scanstage_buffer buffer = {
		.pixels = xcalloc(1, size + sizeof(struct scanstage_palette)),
		.width = output->width,
		.height = output->height,
		.stride = stride,
		.format = format,
	};
	if (format == SCANSTAGE_FORMAT_INDEXED8) {
		buffer.palette = (void *)((char *)buffer.pixels + size);
		buffer.palette->count = 1;
	}
	return buffer;
}

void output_make_current(struct output *output)
{
	output->impl->make_current(output);
}

unsigned output_begin_draw(struct output *output)
{
	output_make_current(output);
	output->is_in_indices = false;
	return output->impl->begin_draw(output);
}

bool output_begin_write(struct output *output, struct scanstage_buffer *buffer, struct error *error)
{
	output->is_in_indices = output->indices.pixels;
	if (output->is_in_indices) {
		*buffer = output->indices;
		return true;
	}
	output_make_current(output);
	if (!output->impl->begin_write(output, buffer, error))
		return false;
	if (buffer->format == SCANSTAGE_FORMAT_INDEXED8)
		buffer->palette = &output->palette;
	return true;
}

static bool widen_indices(struct output *output, struct error *error)
{
	struct scanstage_buffer scanout;
	if (!output->impl->begin_write(output, &scanout, error))
		return false;
	pixel_convert(&scanout, &output->indices);
	return true;
}

bool output_commit(struct output *output, struct error *error)
{
	output_make_current(output);
	if ((output->is_in_indices && !widen_indices(output, error)) ||
	    !output->impl->commit(output, error))
		return false;
	output->shown_format = output->is_in_indices ? output->indices.format : output->format;
	output->shown_palette = output->palette;
	output->has_frame = true;
	return true;
}

void output_hurry(struct output *output)
{
	output->impl->hurry(output);
}

bool output_read(struct output *output, const struct scanstage_buffer *to, struct error *error)
{
	assert(to->width == output->width && to->height == output->height);
	assert(to->format == output->shown_format);
	output_make_current(output);
	if (to->format != output->format)
		pixel_convert(to, &output->indices);
	else if (!output->impl->read(output, to, error))
		return false;
	if (to->format == SCANSTAGE_FORMAT_INDEXED8)
		*to->palette = output->shown_palette;
	return true;
}
