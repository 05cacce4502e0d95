/* Direct scanout: whether to try it, and which of its buffers are free. */
#include <assert.h>

#include "draw/hash.h"
#include "output/impl.h"

/* Each costs a mode set, so a card that passes tests and fails commits is not asked for ever. */
#define MAX_FAILURES 3

static bool is_free(const struct output *output, const struct output_buffer *buffer)
{
	return buffer != output->shown.buffer && buffer != output->pending.buffer &&
	       buffer != output->direct.begun;
}

void output_trim_direct(struct output *output)
{
	const struct output_buffer *latest = output_latest(output)->buffer;
	bool keeps_copies = latest && latest->picture;
	for (size_t i = 0; i < MAX_OUTPUT_BUFFERS; i++) {
		struct output_buffer *buffer = &output->direct.buffers[i];
		if (is_free(output, buffer) && (buffer->bo || !keeps_copies))
			output_buffer_empty(buffer);
	}
}

static struct output_buffer *take_buffer(struct output *output)
{
	struct output_buffer *found = NULL;
	for (size_t i = 0; i < MAX_OUTPUT_BUFFERS; i++)
		if (is_free(output, &output->direct.buffers[i]) && !(found && found->picture))
			found = &output->direct.buffers[i];
	assert(found);
	return found;
}

static uint64_t hash_setup(const struct pixel_buffer *picture, const struct output_state *state)
{
	const uint64_t traits[] = { picture->format,           (uint64_t)picture->width,
		                    (uint64_t)picture->height, picture->planes[0].stride,
		                    picture->dma_buf >= 0,     picture->modifier,
		                    picture->matrix,           picture->is_full_range,
		                    state->is_smooth };
	return HASH(HASH(HASH(0, traits), state->source), state->box);
}

/* A Pi 5's DPI and composite cards restart for another RGB format. They list no YUV. */
static bool suits_format(const struct output *output, const struct pixel_buffer *picture)
{
	return pixel_buffer_is_yuv(picture) ||
	       buffer_format_fourcc(picture->format) == output_buffer_fourcc(output->format);
}

bool output_begin_direct(struct output *output, struct pixel_buffer *picture,
                         struct output_state *state)
{
	struct direct_scanout *direct = &output->direct;
	direct->begun = NULL;
	if (!output->impl || !output->has_frame || direct->failures == MAX_FAILURES ||
	    !suits_format(output, picture))
		return false;
	/* After a refusal, a picture that moves is not worth a try for each frame. */
	uint64_t setup = hash_setup(picture, state);
	bool is_steady = setup == direct->asked;
	direct->asked = setup;
	if (direct->refused && (setup == direct->refused || !is_steady))
		return false;

	state->buffer = take_buffer(output);
	state->damage.count = 0;
	bool is_known = setup == direct->passed && output_latest(output)->buffer->picture;
	if (!(is_known || output->impl->lists(output, picture)) ||
	    !output->impl->load(output, state->buffer, picture) ||
	    !(is_known || output->impl->test(output, state))) {
		output_buffer_empty(state->buffer);
		direct->refused = setup;
		return false;
	}
	direct->begun = state->buffer;
	direct->passed = setup;
	direct->refused = 0;
	return true;
}
