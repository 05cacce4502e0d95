#include <assert.h>
#include <stdio.h>

#include "base/alloc.h"
#include "base/log.h"
#include "output/impl.h"

enum {
	HEADLESS_WIDTH = 640,
	HEADLESS_HEIGHT = 480,
	HEADLESS_REFRESH = 60
};

static bool is_free(const struct output *output, const struct output_buffer *buffer)
{
	return buffer && buffer != output->shown.buffer && buffer != output->pending.buffer;
}

static void trim_pool(struct output *output)
{
	for (size_t i = 0; i < LENGTH(output->pool); i++) {
		struct output_buffer *buffer = output->pool[i];
		if (is_free(output, buffer) && (buffer->width != output->pool_width ||
		                                buffer->height != output->pool_height)) {
			output_buffer_destroy(buffer);
			output->pool[i] = NULL;
		}
	}
}

struct output_buffer *output_take_buffer(struct output *output, int width, int height,
                                         struct error *error)
{
	output->pool_width = width;
	output->pool_height = height;
	trim_pool(output);
	struct output_buffer *youngest = NULL, **gap = NULL;
	for (size_t i = 0; i < LENGTH(output->pool); i++) {
		struct output_buffer *buffer = output->pool[i];
		if (!buffer)
			gap = &output->pool[i];
		else if (is_free(output, buffer) &&
		         (!youngest || buffer->content.version > youngest->content.version))
			youngest = buffer;
	}
	if (youngest)
		return youngest;
	assert(gap);
	return *gap = output_buffer_create(output->gbm, width, height, output->format, error);
}

void output_empty_pool(struct output *output)
{
	output->shown.buffer = output->pending.buffer = NULL;
	output->direct.begun = NULL;
	output->pool_width = 0;
	trim_pool(output);
	output_trim_direct(output);
}

static void settle(struct output *output)
{
	if (output->pending.buffer)
		output->shown = output->pending;
	output->pending.buffer = NULL;
}

static void on_flipped(struct pacer *pacer)
{
	struct output *output = CONTAINER_OF(pacer, struct output, pacer);
	settle(output);
	output->has_frame = true;
	trim_pool(output);
	output_trim_direct(output);
}

void output_init(struct output *output, sd_event *loop, double refresh)
{
	output->restores_screen = true;
	pacer_init(&output->pacer, loop, MAX(1, llround(NS_PER_SECOND / refresh)), on_flipped);
}

struct output *output_create_headless(sd_event *loop, const struct output_settings *settings)
{
	struct output *output = xcalloc(1, sizeof(*output));
	*output = (struct output){
		.name = "headless",
		.width = settings->width ? settings->width : HEADLESS_WIDTH,
		.height = settings->height ? settings->height : HEADLESS_HEIGHT,
		.format = settings->scanout_format ? *settings->scanout_format : settings->format,
		.can_scale = true,
	};
	output_init(output, loop, settings->refresh > 0 ? settings->refresh : HEADLESS_REFRESH);
	return output;
}

struct output *output_create_stand_in(sd_event *loop, const struct output_settings *settings)
{
	struct output *output = output_create_headless(loop, settings);
	snprintf(output->name, sizeof(output->name), "none");
	output->is_stand_in = true;
	return output;
}

void output_retire(struct output *output)
{
	if (output->impl)
		output->impl->retire(output);
	output_empty_pool(output);
}

void output_destroy(struct output *output)
{
	if (!output)
		return;
	output_retire(output);
	pacer_finish(&output->pacer);
	if (output->impl)
		output->impl->destroy(output);
	else
		free(output);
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
	         (double)NS_PER_SECOND / (double)output->pacer.period, output_format_name(output));
}

enum output_status output_check(struct output *output, struct error *error)
{
	return output->impl ? output->impl->check(output, error) : OUTPUT_READY;
}

void output_reset(struct output *output)
{
	pacer_cancel(&output->pacer);
	settle(output);
	output->has_frame = false;
	output->refused = (struct scanout){ 0 };
	output->direct.refused = 0;
	output->direct.begun = NULL;
	if (output->impl)
		output->impl->reset(output);
}

bool output_switch_off(struct output *output, struct error *error)
{
	output_reset(output);
	return !output->impl || output->impl->switch_off(output, error);
}

void output_prepare_loan(struct output *output)
{
	settle(output);
	if (output->impl)
		output->impl->keep_lit(output);
	output_reset(output);
}

static bool is_known_to_work(const struct output *output, struct scanout scanout)
{
	return !output->impl || scanout_equal(scanout, output_whole_screen(output)) ||
	       (output->has_frame && !output_latest(output)->buffer->picture &&
	        scanout_equal(scanout, output_state_scanout(output_latest(output))));
}

enum output_begun output_begin(struct output *output, struct scanout scanout,
                               struct output_state *state, struct error *error)
{
	output->direct.begun = NULL;
	if (scanout_equal(scanout, output->refused))
		return OUTPUT_REFUSED;
	state->buffer = output_take_buffer(output, scanout.width, scanout.height, error);
	state->box = scanout.box;
	state->damage.count = 0;
	if (!state->buffer)
		return OUTPUT_NO_MEMORY;
	if (is_known_to_work(output, scanout) || output->impl->test(output, state))
		return OUTPUT_BEGUN;
	output->refused = scanout;
	return OUTPUT_REFUSED;
}

bool output_commit(struct output *output, const struct output_state *state, struct error *error)
{
	bool is_committed = !output->impl || output->impl->commit(output, state, error);
	if (state->buffer->picture)
		output->direct.failures = is_committed ? 0 : output->direct.failures + 1;
	output->direct.begun = NULL;
	if (!is_committed)
		return false;
	output->pending = *state;
	pacer_submit(&output->pacer);
	if (!output->impl)
		pacer_hold(&output->pacer);
	return true;
}

void output_repeat(struct output *output)
{
	pacer_submit(&output->pacer);
	pacer_hold(&output->pacer);
}
