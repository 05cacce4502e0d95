#include "render/import.h"

#include <string.h>

#include "output/buffer.h"
#include "render/gl.h"

static bool has_extension(const struct egl *egl, const char *name)
{
	const char *names = eglQueryString(egl->display, EGL_EXTENSIONS);
	return names && strstr(names, name);
}

bool import_is_supported(const struct egl *egl)
{
	/* Software would only map the buffer, and Mesa does not check that it could. */
	return !egl->is_software && has_extension(egl, "EGL_EXT_image_dma_buf_import") &&
	       has_extension(egl, "EGL_KHR_fence_sync") &&
	       gl_has_extension("GL_OES_EGL_image_external");
}

static EGLint *add(EGLint *attributes, EGLint name, uint64_t value)
{
	attributes[0] = name;
	attributes[1] = (EGLint)value;
	return attributes + 2;
}

static EGLImageKHR create_image(const struct egl *egl, const struct pixel_buffer *buffer)
{
	static const EGLint spaces[] = { [YUV_BT601] = EGL_ITU_REC601_EXT,
		                         [YUV_BT709] = EGL_ITU_REC709_EXT,
		                         [YUV_BT2020] = EGL_ITU_REC2020_EXT };
	/* The names for the first three planes follow one another. */
	enum {
		PLANE_STEP = EGL_DMA_BUF_PLANE1_FD_EXT - EGL_DMA_BUF_PLANE0_FD_EXT,
		MODIFIER_STEP =
			EGL_DMA_BUF_PLANE1_MODIFIER_LO_EXT - EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT,
	};
	/* An unknown one is the driver's own, which it takes a buffer with none to have. */
	bool has_modifier =
		buffer->modifier != UNKNOWN_MODIFIER &&
		(buffer->modifier || has_extension(egl, "EGL_EXT_image_dma_buf_import_modifiers"));
	EGLint attributes[2 * (5 + 5 * MAX_BUFFER_PLANES) + 1], *next = attributes;
	next = add(next, EGL_WIDTH, (uint64_t)buffer->width);
	next = add(next, EGL_HEIGHT, (uint64_t)buffer->height);
	next = add(next, EGL_LINUX_DRM_FOURCC_EXT, buffer_format_fourcc(buffer->format));
	next = add(next, EGL_YUV_COLOR_SPACE_HINT_EXT, (uint64_t)spaces[buffer->matrix]);
	next = add(next, EGL_SAMPLE_RANGE_HINT_EXT,
	           buffer->is_full_range ? EGL_YUV_FULL_RANGE_EXT : EGL_YUV_NARROW_RANGE_EXT);
	for (int i = 0; i < pixel_buffer_count_planes(buffer); i++) {
		next = add(next, EGL_DMA_BUF_PLANE0_FD_EXT + i * PLANE_STEP,
		           (uint64_t)buffer->dma_buf);
		next = add(next, EGL_DMA_BUF_PLANE0_OFFSET_EXT + i * PLANE_STEP,
		           buffer->planes[i].offset);
		next = add(next, EGL_DMA_BUF_PLANE0_PITCH_EXT + i * PLANE_STEP,
		           buffer->planes[i].stride);
		if (!has_modifier)
			continue;
		next = add(next, EGL_DMA_BUF_PLANE0_MODIFIER_LO_EXT + i * MODIFIER_STEP,
		           buffer->modifier & UINT32_MAX);
		next = add(next, EGL_DMA_BUF_PLANE0_MODIFIER_HI_EXT + i * MODIFIER_STEP,
		           buffer->modifier >> 32);
	}
	*next = EGL_NONE;
	return PROC(PFNEGLCREATEIMAGEKHRPROC, eglCreateImageKHR)(
		egl->display, EGL_NO_CONTEXT, EGL_LINUX_DMA_BUF_EXT, NULL, attributes);
}

GLuint import_begin(const struct egl *egl, const struct pixel_buffer *buffer, struct error *error)
{
	EGLImageKHR image = create_image(egl, buffer);
	if (!image) {
		error_format(error, "EGL refuses it (error 0x%x)", (unsigned)eglGetError());
		return 0;
	}
	GLuint texture;
	glGetError(); /* or an earlier one would hide ours */
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_EXTERNAL_OES, texture);
	glTexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	glTexParameteri(GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
	PROC(PFNGLEGLIMAGETARGETTEXTURE2DOESPROC, glEGLImageTargetTexture2DOES)
	(GL_TEXTURE_EXTERNAL_OES, image);
	GLenum failure = glGetError();
	/* The texture keeps the memory. */
	PROC(PFNEGLDESTROYIMAGEKHRPROC, eglDestroyImageKHR)(egl->display, image);
	if (failure == GL_NO_ERROR)
		return texture;
	glDeleteTextures(1, &texture);
	error_format(error, "GL refuses it (error 0x%x)", failure);
	return 0;
}

void import_end(struct import *import, const struct egl *egl, struct pixel_buffer *buffer,
                GLuint texture)
{
	glDeleteTextures(1, &texture);
	import->fence = PROC(PFNEGLCREATESYNCKHRPROC, eglCreateSyncKHR)(egl->display,
	                                                                EGL_SYNC_FENCE_KHR, NULL);
	if (!import->fence) {
		glFinish();
		return;
	}
	import->buffer = (struct pixel_buffer *)resource_ref(&buffer->resource);
	glFlush();
}

bool import_release(struct import *import, const struct egl *egl, int64_t timeout)
{
	if (!import->buffer)
		return true;
	if (PROC(PFNEGLCLIENTWAITSYNCKHRPROC, eglClientWaitSyncKHR)(
		    egl->display, import->fence, 0, (EGLTimeKHR)timeout) == EGL_TIMEOUT_EXPIRED_KHR)
		return false;
	PROC(PFNEGLDESTROYSYNCKHRPROC, eglDestroySyncKHR)(egl->display, import->fence);
	resource_unref(&import->buffer->resource);
	*import = (struct import){ 0 };
	return true;
}
