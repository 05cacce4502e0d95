#include "ours.h"

#include <GLES2/gl2.h>
#include <stdio.h>
#include <stdlib.h>

#include "frame/capture.h"
#include "pixel/format.h"

void fail(const char *message)
{
	printf("MISS  %s\n", message);
	exit(EXIT_FAILURE);
}

void ours_init(struct compositor *ours, sd_event *loop, const struct screen_settings *settings)
{
	struct error error;
	compositor_init(ours, settings);
	struct output *output = output_create_headless(loop, &settings->output);
	if (!compositor_take_output(ours, output, &error))
		fail(error.message);
}

void ours_draw(struct compositor *ours, struct stage *stage)
{
	struct output_state frame;
	struct error error = { "a frame equals the one before" };
	struct stack stack = { .stages = { stage } };
	if (compositor_draw(ours, (struct composition){ .stack = &stack }, &frame, &error) !=
	            COMPOSED_FRAME ||
	    !output_commit(ours->output, &frame, &error))
		fail(error.message);
	pacer_present(&ours->output->pacer, 0);
	glFinish();
}

uint8_t *ours_read(struct compositor *ours)
{
	struct scanout whole = output_whole_screen(ours->output);
	struct error error;
	struct still *shown = NULL, *picture = still_create(whole, ours->settings.output.format);
	if (!capture_screen(ours, &shown, &error))
		fail(error.message);
	still_copy(picture, shown);
	size_t stride = 3 * (size_t)whole.width;
	uint8_t *rows = xcalloc((size_t)whole.height, stride);
	for (int y = 0; y < whole.height; y++)
		pixel_read_rgb_row(rows + (size_t)y * stride, &picture->buffer, y);
	still_destroy(picture);
	still_destroy(shown);
	return rows;
}
