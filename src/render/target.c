#include "render/target.h"

#include <string.h>

#include "base/alloc.h"
#include "pixel/format.h"
#include "render/gl.h"
#include "render/texture.h"

struct target {
	struct attachment attachment;
	GLuint renderbuffer;
	struct texture texture; /* only its framebuffer, where there is a renderbuffer */
};

static void destroy_target(struct attachment *attachment)
{
	struct target *target = CONTAINER_OF(attachment, struct target, attachment);
	egl_make_current(attachment->owner);
	texture_finish(&target->texture);
	glDeleteRenderbuffers(1, &target->renderbuffer);
	list_remove(&attachment->link);
	free(target);
}

/* On the GBM platform a buffer object is the native pixmap. */
static bool store_in(const struct egl *egl, struct gbm_bo *bo, struct error *error)
{
	PFNEGLCREATEIMAGEKHRPROC create_image = PROC(PFNEGLCREATEIMAGEKHRPROC, eglCreateImageKHR);
	PFNEGLDESTROYIMAGEKHRPROC destroy_image =
		PROC(PFNEGLDESTROYIMAGEKHRPROC, eglDestroyImageKHR);
	PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC use_image =
		PROC(PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC,
	             glEGLImageTargetRenderbufferStorageOES);
	EGLImageKHR image =
		create_image(egl->display, EGL_NO_CONTEXT, EGL_NATIVE_PIXMAP_KHR, bo, NULL);
	if (!image)
		return error_set(error, "EGL cannot use the buffer (error 0x%x)",
		                 (unsigned)eglGetError());
	use_image(GL_RENDERBUFFER, image);
	destroy_image(egl->display, image); /* the renderbuffer keeps the memory */
	return true;
}

static bool init_target(struct target *target, const struct egl *egl,
                        const struct output_buffer *buffer, struct error *error)
{
	/* GLES 2.0 has no renderbuffer in a card's order of bytes. */
	if (!buffer->bo && buffer->format == SCANSTAGE_FORMAT_XRGB8888)
		return (texture_resize_bgra(&target->texture, buffer->width, buffer->height) &&
		        texture_framebuffer(&target->texture)) ||
		       error_set(error, "out of texture memory for a buffer");

	glGenRenderbuffers(1, &target->renderbuffer);
	glBindRenderbuffer(GL_RENDERBUFFER, target->renderbuffer);
	if (!buffer->bo)
		glRenderbufferStorage(GL_RENDERBUFFER,
		                      format_is_packed(buffer->format) ? GL_RGBA8_OES : GL_RGB565,
		                      texels_across(buffer->width, buffer->format), buffer->height);
	else if (!store_in(egl, buffer->bo, error))
		return false;
	glGenFramebuffers(1, &target->texture.framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, target->texture.framebuffer);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
	                          target->renderbuffer);
	return !buffer->bo || glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
	       error_set(error, "%s cannot draw into the buffer", egl->renderer);
}

GLuint target_framebuffer(const struct egl *egl, struct output_buffer *buffer, struct error *error)
{
	struct attachment *known = attachment_find(&buffer->attachments, egl);
	if (known)
		return CONTAINER_OF(known, struct target, attachment)->texture.framebuffer;

	struct target *target = xcalloc(1, sizeof(*target));
	target->attachment = (struct attachment){ .owner = egl, .destroy = destroy_target };
	list_append(&buffer->attachments, &target->attachment.link);
	if (init_target(target, egl, buffer, error))
		return target->texture.framebuffer;
	destroy_target(&target->attachment);
	return 0;
}

void target_flush(const struct egl *egl, const struct output_buffer *buffer)
{
	/* The kernel waits for a GPU by itself, but knows nothing of llvmpipe's threads. */
	if (egl->is_software && buffer->bo)
		glFinish();
	else
		glFlush();
}

/* GL writes whole texels, which in a packed row may end past its last pixel. */
static void read_packed(const struct scanstage_buffer *to)
{
	uint8_t texels[1 << 16];
	size_t stride = (size_t)roundup(to->width, 4);
	int strip = (int)(sizeof(texels) / stride);
	for (int top = 0; top < to->height; top += strip) {
		int rows = MIN(strip, to->height - top);
		glReadPixels(0, top, (GLsizei)stride / 4, rows, GL_RGBA, GL_UNSIGNED_BYTE, texels);
		for (int y = 0; y < rows; y++)
			memcpy(pixel_row(to, top + y), texels + (size_t)y * stride,
			       (size_t)to->width);
	}
}

bool target_read(const struct egl *egl, struct output_buffer *buffer,
                 const struct scanstage_buffer *to, struct error *error)
{
	if (buffer->bo || buffer->is_written) {
		struct scanstage_buffer from;
		if (!output_buffer_map(buffer, BUFFER_READ, &from, error))
			return false;
		for (int y = 0; y < to->height; y++)
			memcpy(pixel_row(to, y), pixel_row(&from, y), to->stride);
		output_buffer_unmap(buffer);
		return true;
	}
	GLuint framebuffer = target_framebuffer(egl, buffer, error);
	if (!framebuffer)
		return false;
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glPixelStorei(GL_PACK_ALIGNMENT, 1);
	if (format_is_packed(buffer->format))
		read_packed(to);
	else if (buffer->format == SCANSTAGE_FORMAT_RGB565)
		glReadPixels(0, 0, to->width, to->height, GL_RGB, GL_UNSIGNED_SHORT_5_6_5,
		             to->pixels);
	else
		glReadPixels(0, 0, to->width, to->height, GL_BGRA_EXT, GL_UNSIGNED_BYTE,
		             to->pixels);
	return true;
}
