#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "output/egl.h"
#include "output/impl.h"
#include "output/pacer.h"
#include "pixel/format.h"

enum {
	DEFAULT_WIDTH = 640,
	DEFAULT_HEIGHT = 480,
	DEFAULT_REFRESH = 60
};

/* Nothing scans these buffers out, so one of each kind is enough. */
struct headless {
	struct output base;
	struct egl egl;
	struct pacer pacer;
	GLuint framebuffer;             /* holds a drawn frame */
	struct scanstage_buffer memory; /* holds a written one */
	bool is_written;                /* which of the two the latest frame is */
};

static struct headless *headless_from(struct output *output)
{
	return CONTAINER_OF(output, struct headless, base);
}

static void headless_destroy(struct output *output)
{
	struct headless *headless = headless_from(output);
	pacer_finish(&headless->pacer);
	egl_finish(&headless->egl);
	free(headless->memory.pixels);
	free(headless);
}

static void headless_make_current(struct output *output)
{
	egl_make_current(&headless_from(output)->egl);
}

static unsigned headless_begin_draw(struct output *output)
{
	struct headless *headless = headless_from(output);
	headless->is_written = false;
	return headless->framebuffer;
}

static bool headless_begin_write(struct output *output, struct scanstage_buffer *buffer,
                                 struct error *error)
{
	struct headless *headless = headless_from(output);
	headless->is_written = true;
	*buffer = headless->memory;
	return true;
}

static bool headless_commit(struct output *output, struct error *error)
{
	struct headless *headless = headless_from(output);
	glFlush();
	pacer_submit(&headless->pacer);
	pacer_hold(&headless->pacer);
	return true;
}

static bool is_packed(const struct output *output)
{
	return pixel_size(output->format) == 1;
}

static int framebuffer_width(const struct output *output)
{
	return is_packed(output) ? howmany(output->width, 4) : output->width;
}

/* RGBA is the one format that every GLES2 driver reads back. */
static void read_framebuffer(const struct headless *headless, const struct scanstage_buffer *to)
{
	int texels = framebuffer_width(&headless->base);
	size_t stride = 4 * (size_t)texels;
	uint8_t *rgba = xcalloc((size_t)to->height, stride);
	glBindFramebuffer(GL_FRAMEBUFFER, headless->framebuffer);
	glReadPixels(0, 0, texels, to->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
	for (int y = 0; y < to->height; y++) {
		const uint8_t *row = rgba + (size_t)y * stride;
		if (is_packed(&headless->base))
			memcpy(pixel_row(to, y), row, (size_t)to->width);
		else
			pixel_from_rgba_row(pixel_row(to, y), to->format, row, (size_t)to->width);
	}
	free(rgba);
}

static bool headless_read(struct output *output, const struct scanstage_buffer *to,
                          struct error *error)
{
	struct headless *headless = headless_from(output);
	if (headless->is_written)
		pixel_convert(to, &headless->memory);
	else
		read_framebuffer(headless, to);
	return true;
}

static void headless_hurry(struct output *output)
{
	pacer_hurry(&headless_from(output)->pacer);
}

static void headless_reset(struct output *output)
{
	pacer_cancel(&headless_from(output)->pacer);
}

static const struct output_impl headless_impl = {
	.destroy = headless_destroy,
	.make_current = headless_make_current,
	.begin_draw = headless_begin_draw,
	.begin_write = headless_begin_write,
	.commit = headless_commit,
	.read = headless_read,
	.hurry = headless_hurry,
	.reset = headless_reset,
};

static bool create_buffers(struct headless *headless, struct error *error)
{
	const struct output *output = &headless->base;
	GLint limit = 0;
	glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &limit);
	if (output->width > limit || output->height > limit)
		return error_set(error, "mode %dx%d is too large; the renderer draws at most %dx%d",
		                 output->width, output->height, limit, limit);

	GLuint renderbuffer = 0;
	GLenum storage = output->format == SCANSTAGE_FORMAT_RGB565 ? GL_RGB565
	                 : is_packed(output)                       ? GL_RGBA8_OES
	                                                           : GL_RGB8_OES;
	glGenRenderbuffers(1, &renderbuffer);
	glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
	glRenderbufferStorage(GL_RENDERBUFFER, storage, framebuffer_width(output), output->height);
	if (!egl_wrap_renderbuffer(renderbuffer, &headless->framebuffer, error))
		return false;

	headless->memory = output_create_buffer(output, output->format);
	headless->is_written = true; /* black, until the first frame */
	return true;
}

static struct output *create(sd_event *loop, const struct output_settings *settings,
                             EGLenum platform, void *native_display, struct error *error)
{
	double refresh = settings->refresh > 0 ? settings->refresh : DEFAULT_REFRESH;
	struct headless *headless = xcalloc(1, sizeof *headless);
	struct output *output = &headless->base;
	*output = (struct output){
		.impl = &headless_impl,
		.name = "headless",
		.width = settings->width ? settings->width : DEFAULT_WIDTH,
		.height = settings->height ? settings->height : DEFAULT_HEIGHT,
		.period = MAX(1, (int64_t)(NS_PER_SECOND / refresh + 0.5)),
		.format = settings->scanout_format ? *settings->scanout_format : settings->format,
	};
	if (!egl_init(&headless->egl, platform, native_display, error) ||
	    !create_buffers(headless, error) ||
	    !pacer_init(&headless->pacer, output, loop, error)) {
		error_add_context(error, "%s", output->name);
		headless_destroy(output);
		return NULL;
	}
	output_finish_creating(output, settings);
	return output;
}

struct output *output_create_headless(sd_event *loop, const struct output_settings *settings,
                                      struct error *error)
{
	return create(loop, settings, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, error);
}

/* The surfaceless platform may open a card, and so become the master that we are waiting out. */
struct output *output_create_stand_in(sd_event *loop, const struct output_settings *settings,
                                      struct error *error)
{
	EGLDeviceEXT device = egl_find_software_device(error);
	struct output *output =
		device ? create(loop, settings, EGL_PLATFORM_DEVICE_EXT, device, error) : NULL;
	if (output)
		snprintf(output->name, sizeof output->name, "none");
	return output;
}
