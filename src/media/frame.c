#include "media/frame.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/alloc.h"
#include "draw/image.h"

/* The largest frame, with room for padding. */
#define MAX_FRAME_BYTES ((off_t)MAX_TEXTURE_SIZE * MAX_TEXTURE_SIZE * 5)

struct frame {
	struct pixel_buffer buffer;
	uint32_t slot;
	void (*release)(void *data, uint32_t slot);
	void *data;
};

static void destroy(struct resource *resource)
{
	struct frame *frame = (struct frame *)resource;
	if (frame->buffer.data)
		munmap((void *)frame->buffer.data, resource->bytes);
	if (frame->buffer.dma_buf >= 0)
		close(frame->buffer.dma_buf);
	if (frame->release)
		frame->release(frame->data, frame->slot);
	free(frame);
}

/* Returns 0 unless reading that much of it can never fault. */
static size_t safe_size(int descriptor, bool is_dma_buf)
{
	/* Seals first, since asking about just any file could block. */
	int seals = is_dma_buf ? F_SEAL_SHRINK : fcntl(descriptor, F_GET_SEALS);
	struct statfs system;
	struct stat status;
	if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstatfs(descriptor, &system) < 0 ||
	    system.f_type != (is_dma_buf ? DMA_BUF_MAGIC : TMPFS_MAGIC) ||
	    fstat(descriptor, &status) < 0 || status.st_size > MAX_FRAME_BYTES)
		return 0;
	return (size_t)status.st_size;
}

/* The memory budget does not count what is shared. Fails as mmap does. */
static void *copy(int descriptor, size_t size)
{
	void *data = mmap(NULL, size, PROT_READ | PROT_WRITE,
	                  MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (data == MAP_FAILED || pread(descriptor, data, size, 0) >= 0)
		return data;
	munmap(data, size);
	return MAP_FAILED;
}

struct pixel_buffer *frame_import(const struct reply_frame *reply, int *descriptor,
                                  void (*release)(void *data, uint32_t slot), void *data)
{
	size_t size = safe_size(*descriptor, reply->is_dma_buf);
	struct pixel_buffer buffer = {
		.resource = { .references = 1, .bytes = size, .destroy = destroy },
		.format = reply->format,
		.width = reply->width,
		.height = reply->height,
		.dma_buf = reply->is_dma_buf ? *descriptor : -1,
		.modifier = DRM_FORMAT_MOD_LINEAR,
		.matrix = reply->matrix,
		.is_full_range = reply->is_full_range,
		.quarter_turns = reply->quarter_turns,
		.is_mirrored = reply->is_mirrored,
	};
	for (int i = 0; i < MAX_BUFFER_PLANES; i++) {
		buffer.planes[i].offset = reply->planes[i].offset;
		buffer.planes[i].stride = reply->planes[i].stride;
	}
	if (buffer.format == BUFFER_INDEXED8 || reply->matrix > YUV_BT2020 ||
	    reply->quarter_turns > 3 || !pixel_buffer_fits(&buffer, size)) {
		errno = EINVAL;
		return NULL;
	}
	/* A dma-buf too, for a GPU that cannot import it. */
	buffer.data = release ? mmap(NULL, size, PROT_READ, MAP_SHARED, *descriptor, 0)
	                      : copy(*descriptor, size);
	if (buffer.data == MAP_FAILED && !reply->is_dma_buf)
		return NULL;
	if (buffer.data == MAP_FAILED)
		buffer.data = NULL;
	if (reply->is_dma_buf)
		*descriptor = -1;
	struct frame *frame = xcalloc(1, sizeof(*frame));
	*frame = (struct frame){ buffer, reply->slot, release, data };
	return &frame->buffer;
}
