#include "render/mesh/depth.h"

void depth_buffers_trim(struct depth_buffers *buffers, unsigned age)
{
	size_t kept = 0;
	array_for_each(buffer, &buffers->all)
		if (buffer->idle_frames++ < age)
			buffers->all.items[kept++] = *buffer;
		else
			glDeleteRenderbuffers(1, &buffer->id);
	buffers->all.count = kept;
}

void depth_buffers_finish(struct depth_buffers *buffers)
{
	depth_buffers_trim(buffers, 0);
	array_finish(&buffers->all);
}

size_t depth_buffers_bytes(const struct depth_buffers *buffers)
{
	size_t bytes = 0;
	array_for_each(buffer, &buffers->all)
		bytes += 4 * (size_t)buffer->width * (size_t)buffer->height;
	return bytes;
}

static struct depth_buffer *take(struct depth_buffers *buffers, int width, int height)
{
	for (size_t i = 0; i < buffers->all.count; i++)
		if (buffers->all.items[i].width == width && buffers->all.items[i].height == height)
			return &buffers->all.items[i];
	if (!texture_is_affordable(width, height))
		return NULL;
	struct depth_buffer made = { .width = width, .height = height };
	glGetError(); /* or an earlier one would hide ours */
	glGenRenderbuffers(1, &made.id);
	glBindRenderbuffer(GL_RENDERBUFFER, made.id);
	glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24_OES, width, height);
	if (glGetError() != GL_NO_ERROR) {
		glDeleteRenderbuffers(1, &made.id);
		return NULL;
	}
	*array_push(&buffers->all) = made;
	return &buffers->all.items[buffers->all.count - 1];
}

bool depth_attach(struct depth_buffers *buffers, struct batch *batch, struct box box)
{
	struct depth_buffer *buffer = take(buffers, batch->target_width, batch->target_height);
	if (!buffer)
		return false;
	buffer->idle_frames = 0;
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, buffer->id);
	if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
		depth_detach(buffers);
		return false;
	}
	buffers->is_attached = true;

	/* To clear all of it is quicker, unless it is a page of many pictures. */
	bool is_small = 16 * (int64_t)box_area(box) < (int64_t)buffer->width * buffer->height;
	glScissor(box.x, box.y, box.width, box.height);
	(is_small ? glEnable : glDisable)(GL_SCISSOR_TEST);
	glDepthMask(GL_TRUE);
	glClear(GL_DEPTH_BUFFER_BIT);
	glDepthFunc(GL_LEQUAL);
	return true;
}

void depth_detach(struct depth_buffers *buffers)
{
	glDisable(GL_DEPTH_TEST);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, 0);
	buffers->is_attached = false;
}
