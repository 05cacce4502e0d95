#include "output/kms/buffer.h"

#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <drm_fourcc.h>
#include <errno.h>
#include <string.h>

#include "base/util.h"
#include "pixel/format.h"

uint32_t kms_buffer_fourcc(enum scanstage_format format)
{
	static const uint32_t codes[] = {
		[SCANSTAGE_FORMAT_RGB565] = DRM_FORMAT_RGB565,
		[SCANSTAGE_FORMAT_RGB332] = DRM_FORMAT_RGB332,
		[SCANSTAGE_FORMAT_XRGB8888] = DRM_FORMAT_XRGB8888,
		[SCANSTAGE_FORMAT_INDEXED8] = DRM_FORMAT_C8,
	};
	return codes[format];
}

static bool allocate(struct kms_buffer *buffer, const struct kms_card *card, struct error *error)
{
	uint32_t width = (uint32_t)buffer->width;
	uint32_t height = (uint32_t)buffer->height;
	uint32_t fourcc = kms_buffer_fourcc(buffer->format);
	/* ABGR8888 has R, G, B and A in that order in memory. */
	bool is_packed = pixel_size(buffer->format) == 1;
	buffer->bo = gbm_bo_create(card->gbm, is_packed ? howmany(width, 4) : width, height,
	                           is_packed ? DRM_FORMAT_ABGR8888 : fourcc,
	                           GBM_BO_USE_SCANOUT | GBM_BO_USE_RENDERING | GBM_BO_USE_LINEAR);
	if (!buffer->bo)
		return error_set(error, "cannot allocate a buffer: %s", strerror(errno));

	const uint32_t handles[4] = { gbm_bo_get_handle(buffer->bo).u32 };
	const uint32_t pitches[4] = { gbm_bo_get_stride(buffer->bo) };
	const uint32_t offsets[4] = { gbm_bo_get_offset(buffer->bo, 0) };
	if (drmModeAddFB2(card->fd, width, height, fourcc, handles, pitches, offsets, &buffer->id,
	                  0) != 0)
		return error_set(error, "%s refuses the buffer: %s", card->path, strerror(errno));
	return true;
}

static bool attach_to_gl(struct kms_buffer *buffer, const struct egl *egl, struct error *error)
{
	PFNEGLCREATEIMAGEKHRPROC create_image =
		(PFNEGLCREATEIMAGEKHRPROC)eglGetProcAddress("eglCreateImageKHR");
	PFNEGLDESTROYIMAGEKHRPROC destroy_image =
		(PFNEGLDESTROYIMAGEKHRPROC)eglGetProcAddress("eglDestroyImageKHR");
	PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC use_image =
		(PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC)eglGetProcAddress(
			"glEGLImageTargetRenderbufferStorageOES");

	/* On the GBM platform a buffer object is the native pixmap. */
	EGLImageKHR image =
		create_image(egl->display, EGL_NO_CONTEXT, EGL_NATIVE_PIXMAP_KHR, buffer->bo, NULL);
	if (!image)
		return error_set(error, "EGL cannot use the buffer (error 0x%x)",
		                 (unsigned)eglGetError());
	glGenRenderbuffers(1, &buffer->gl_renderbuffer);
	glBindRenderbuffer(GL_RENDERBUFFER, buffer->gl_renderbuffer);
	use_image(GL_RENDERBUFFER, image);
	destroy_image(egl->display, image); /* the renderbuffer keeps the memory */
	return egl_wrap_renderbuffer(buffer->gl_renderbuffer, &buffer->gl_framebuffer, error);
}

bool kms_buffer_init(struct kms_buffer *buffer, const struct kms_card *card, const struct egl *egl,
                     int width, int height, enum scanstage_format format, struct error *error)
{
	*buffer = (struct kms_buffer){ .width = width, .height = height, .format = format };
	if (allocate(buffer, card, error) && attach_to_gl(buffer, egl, error))
		return true;
	kms_buffer_finish(buffer);
	return false;
}

void kms_buffer_finish(struct kms_buffer *buffer)
{
	if (buffer->bo) {
		kms_buffer_unmap(buffer);
		glDeleteFramebuffers(1, &buffer->gl_framebuffer);
		glDeleteRenderbuffers(1, &buffer->gl_renderbuffer);
		if (buffer->id)
			drmModeRmFB(gbm_device_get_fd(gbm_bo_get_device(buffer->bo)), buffer->id);
		gbm_bo_destroy(buffer->bo);
	}
	*buffer = (struct kms_buffer){ 0 };
}

bool kms_buffer_map(struct kms_buffer *buffer, enum gbm_bo_transfer_flags access,
                    struct scanstage_buffer *view, struct error *error)
{
	kms_buffer_unmap(buffer);
	uint32_t stride = 0;
	void *pixels = gbm_bo_map(buffer->bo, 0, 0, gbm_bo_get_width(buffer->bo),
	                          (uint32_t)buffer->height, access, &stride, &buffer->mapping);
	if (!pixels)
		return error_set(error, "cannot map the scanout buffer: %s", strerror(errno));
	*view = (struct scanstage_buffer){
		.pixels = pixels,
		.width = buffer->width,
		.height = buffer->height,
		.stride = stride,
		.format = buffer->format,
	};
	return true;
}

void kms_buffer_unmap(struct kms_buffer *buffer)
{
	if (buffer->mapping)
		gbm_bo_unmap(buffer->bo, buffer->mapping);
	buffer->mapping = NULL;
}
