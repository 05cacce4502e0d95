#include "output/kms/picture.h"

#include <gbm.h>
#include <string.h>
#include <sys/mman.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "base/alloc.h"

#define YUV_ROW_ALIGNMENT 64

static bool add_framebuffer(struct output_buffer *buffer, uint32_t handle)
{
	const struct pixel_buffer *picture = buffer->picture;
	uint32_t handles[4] = { 0 }, pitches[4] = { 0 }, offsets[4] = { 0 };
	uint64_t modifiers[4] = { 0 };
	bool has_modifier = picture->modifier && picture->modifier != UNKNOWN_MODIFIER;
	for (int i = 0; i < pixel_buffer_count_planes(picture); i++) {
		handles[i] = handle;
		pitches[i] = (uint32_t)picture->planes[i].stride;
		offsets[i] = (uint32_t)picture->planes[i].offset;
		modifiers[i] = has_modifier ? picture->modifier : 0;
	}
	return drmModeAddFB2WithModifiers(
		       buffer->card, (uint32_t)picture->width, (uint32_t)picture->height,
		       buffer_format_fourcc(picture->format), handles, pitches, offsets, modifiers,
		       &buffer->framebuffer_id, has_modifier ? DRM_MODE_FB_MODIFIERS : 0) == 0;
}

/* Through GBM, since the kernel does not count a handle's users, and GL may have this one too. */
static bool import(struct output_buffer *buffer, struct gbm_device *gbm,
                   struct pixel_buffer *picture)
{
	struct gbm_import_fd_modifier_data layout = {
		.width = (uint32_t)picture->width,
		.height = (uint32_t)picture->height,
		.format = buffer_format_fourcc(picture->format),
		.num_fds = (uint32_t)pixel_buffer_count_planes(picture),
		.modifier = picture->modifier,
	};
	for (uint32_t i = 0; i < layout.num_fds; i++) {
		layout.fds[i] = picture->dma_buf;
		layout.strides[i] = (int)picture->planes[i].stride;
		layout.offsets[i] = (int)picture->planes[i].offset;
	}
	struct gbm_bo *bo =
		gbm_bo_import(gbm, GBM_BO_IMPORT_FD_MODIFIER, &layout, GBM_BO_USE_SCANOUT);
	if (!bo)
		return false;
	output_buffer_empty(buffer);
	buffer->bo = bo;
	buffer->picture = (struct pixel_buffer *)resource_ref(&picture->resource);
	if (add_framebuffer(buffer, gbm_bo_get_handle(bo).u32))
		return true;
	output_buffer_empty(buffer);
	return false;
}

static void destroy_copy(struct resource *resource)
{
	struct pixel_buffer *copy = (struct pixel_buffer *)resource;
	if (copy->data)
		munmap((void *)copy->data, resource->bytes);
	free(copy);
}

/* A dumb buffer has one plane, so those of YUV are more of its rows. */
static bool create_dumb(int card, struct pixel_buffer *copy, struct drm_mode_create_dumb *dumb)
{
	bool is_yuv = pixel_buffer_is_yuv(copy);
	size_t size = pixel_buffer_pack(copy, is_yuv ? YUV_ROW_ALIGNMENT : 1);
	size_t stride = copy->planes[0].stride;
	uint32_t bytes = copy->format == BUFFER_RGB565 ? 2 : 4;
	*dumb = (struct drm_mode_create_dumb){ .width = (uint32_t)stride / bytes,
		                               .height = (uint32_t)howmany(size, stride),
		                               .bpp = 8 * bytes };
	if (drmIoctl(card, DRM_IOCTL_MODE_CREATE_DUMB, dumb) != 0)
		return false;
	if (!is_yuv)
		copy->planes[0].stride = dumb->pitch;
	return true;
}

static bool create_copy(struct output_buffer *buffer, const struct pixel_buffer *picture)
{
	struct pixel_buffer *copy = buffer->picture = xcalloc(1, sizeof(*copy));
	*copy = (struct pixel_buffer){ .resource = { .references = 1, .destroy = destroy_copy },
		                       .format = picture->format,
		                       .width = picture->width,
		                       .height = picture->height,
		                       .dma_buf = -1 };
	struct drm_mode_create_dumb dumb;
	if (!create_dumb(buffer->card, copy, &dumb))
		return false;
	struct drm_mode_map_dumb map = { .handle = dumb.handle };
	copy->resource.bytes = (size_t)dumb.size;
	void *memory = drmIoctl(buffer->card, DRM_IOCTL_MODE_MAP_DUMB, &map) == 0
	                       ? mmap(NULL, copy->resource.bytes, PROT_READ | PROT_WRITE,
	                              MAP_SHARED, buffer->card, (off_t)map.offset)
	                       : MAP_FAILED;
	copy->data = memory == MAP_FAILED ? NULL : memory;
	bool is_made = copy->data && add_framebuffer(buffer, dumb.handle);
	drmCloseBufferHandle(buffer->card, dumb.handle); /* the other two keep the memory */
	return is_made;
}

static bool load_copy(struct output_buffer *buffer, const struct pixel_buffer *picture)
{
	struct pixel_buffer *copy = buffer->picture;
	if (!copy || buffer->bo || copy->format != picture->format ||
	    copy->width != picture->width || copy->height != picture->height) {
		output_buffer_empty(buffer);
		if (!create_copy(buffer, picture))
			return false;
		copy = buffer->picture;
	}
	copy->matrix = picture->matrix;
	copy->is_full_range = picture->is_full_range;
	for (int i = 0; i < pixel_buffer_count_planes(picture); i++) {
		struct plane_size size = pixel_buffer_plane(picture, i);
		for (int y = 0; y < size.height; y++)
			memcpy((void *)pixel_buffer_row(copy, i, y),
			       pixel_buffer_row(picture, i, y), size.row);
	}
	return true;
}

bool kms_picture_load(struct output_buffer *buffer, struct gbm_device *gbm,
                      struct pixel_buffer *picture)
{
	buffer->card = gbm_device_get_fd(gbm);
	buffer->width = picture->width;
	buffer->height = picture->height;
	if ((picture->dma_buf >= 0 && import(buffer, gbm, picture)) ||
	    (picture->data && load_copy(buffer, picture)))
		return true;
	output_buffer_empty(buffer);
	return false;
}
