#include "output/buffer.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <gbm.h>
#include <string.h>
#include <xf86drmMode.h>

#include "base/alloc.h"

uint32_t output_buffer_fourcc(enum scanstage_format format)
{
	static const uint32_t codes[] = {
		[SCANSTAGE_FORMAT_RGB565] = DRM_FORMAT_RGB565,
		[SCANSTAGE_FORMAT_RGB332] = DRM_FORMAT_RGB332,
		[SCANSTAGE_FORMAT_XRGB8888] = DRM_FORMAT_XRGB8888,
		[SCANSTAGE_FORMAT_INDEXED8] = DRM_FORMAT_C8,
	};
	return codes[format];
}

uint32_t buffer_format_fourcc(enum buffer_format format)
{
	static const uint32_t codes[] = {
		[BUFFER_RGB565] = DRM_FORMAT_RGB565,     [BUFFER_XRGB8888] = DRM_FORMAT_XRGB8888,
		[BUFFER_ARGB8888] = DRM_FORMAT_ARGB8888, [BUFFER_YUV420] = DRM_FORMAT_YUV420,
		[BUFFER_YUV422] = DRM_FORMAT_YUV422,     [BUFFER_YUV444] = DRM_FORMAT_YUV444,
		[BUFFER_NV12] = DRM_FORMAT_NV12,
	};
	return (size_t)format < LENGTH(codes) ? codes[format] : 0;
}

static size_t packed_stride(const struct output_buffer *buffer)
{
	return (size_t)buffer->width * pixel_size(buffer->format);
}

struct output_buffer *output_buffer_create(struct gbm_device *gbm, int width, int height,
                                           enum scanstage_format format, struct error *error)
{
	struct gbm_bo *bo = NULL;
	if (gbm) {
		/* ABGR8888 has R, G, B and A in that order in memory. */
		uint32_t fourcc = format_is_packed(format) ? DRM_FORMAT_ABGR8888
		                                           : output_buffer_fourcc(format);
		bo = gbm_bo_create(gbm, (uint32_t)texels_across(width, format), (uint32_t)height,
		                   fourcc,
		                   GBM_BO_USE_SCANOUT | GBM_BO_USE_RENDERING | GBM_BO_USE_LINEAR);
		if (!bo) {
			error_format(error, "cannot allocate a buffer: %s", strerror(errno));
			return NULL;
		}
	}
	struct output_buffer *buffer = xcalloc(1, sizeof(*buffer));
	*buffer = (struct output_buffer){
		.width = width, .height = height, .format = format, .bo = bo
	};
	attachments_init(&buffer->attachments);
	return buffer;
}

void output_buffer_empty(struct output_buffer *buffer)
{
	if (buffer->framebuffer_id)
		drmModeRmFB(buffer->card, buffer->framebuffer_id);
	if (buffer->bo)
		gbm_bo_destroy(buffer->bo);
	resource_unref((struct resource *)buffer->picture);
	buffer->framebuffer_id = 0;
	buffer->bo = NULL;
	buffer->picture = NULL;
}

void output_buffer_destroy(struct output_buffer *buffer)
{
	if (!buffer)
		return;
	attachments_finish(&buffer->attachments);
	output_buffer_empty(buffer);
	if (buffer->pages)
		pages_free(buffer->pages, packed_stride(buffer) * (size_t)buffer->height);
	free(buffer);
}

bool output_buffer_map(struct output_buffer *buffer, enum buffer_access access,
                       struct scanstage_buffer *view, struct error *error)
{
	if (access == BUFFER_WRITE) {
		buffer->content = (struct buffer_content){ 0 };
		buffer->is_written = true;
	}
	*view = (struct scanstage_buffer){
		.width = buffer->width,
		.height = buffer->height,
		.stride = packed_stride(buffer),
		.format = buffer->format,
	};
	if (!buffer->bo) {
		if (!buffer->pages)
			buffer->pages = pages_alloc(view->stride * (size_t)view->height);
		view->pixels = buffer->pages;
		return true;
	}
	uint32_t stride = 0;
	view->pixels =
		gbm_bo_map(buffer->bo, 0, 0, gbm_bo_get_width(buffer->bo), (uint32_t)buffer->height,
	                   access == BUFFER_WRITE ? GBM_BO_TRANSFER_WRITE : GBM_BO_TRANSFER_READ,
	                   &stride, &buffer->mapping);
	view->stride = stride;
	return view->pixels ||
	       error_set(error, "cannot map the scanout buffer: %s", strerror(errno));
}

void output_buffer_unmap(struct output_buffer *buffer)
{
	if (buffer->mapping)
		gbm_bo_unmap(buffer->bo, buffer->mapping);
	buffer->mapping = NULL;
}
