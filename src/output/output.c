#include <assert.h>
#include <string.h>

#include "output/impl.h"

struct output *output_create(sd_event *loop, const struct output_settings *settings,
                             struct error *error)
{
	if (strcmp(settings->name, "headless") == 0)
		return headless_output_create(loop, settings, error);
	return kms_output_find(loop, settings, error);
}

void output_destroy(struct output *output)
{
	if (output)
		output->impl->destroy(output);
}

void output_make_current(struct output *output)
{
	output->impl->make_current(output);
}

unsigned output_begin_draw(struct output *output)
{
	output_make_current(output);
	return output->impl->begin_draw(output);
}

bool output_begin_write(struct output *output, struct scanstage_buffer *buffer, struct error *error)
{
	output_make_current(output);
	return output->impl->begin_write(output, buffer, error);
}

bool output_commit(struct output *output, struct error *error)
{
	output_make_current(output);
	return output->impl->commit(output, error);
}

void output_hurry(struct output *output)
{
	output->impl->hurry(output);
}

bool output_read(struct output *output, const struct scanstage_buffer *to, struct error *error)
{
	assert(to->width == output->width && to->height == output->height);
	assert(to->format == output->format);
	output_make_current(output);
	return output->impl->read(output, to, error);
}
