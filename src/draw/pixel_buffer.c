#include "draw/pixel_buffer.h"

#include "draw/image.h"

static const struct plane_shape {
	int bytes, across, down; /* of a sample, and the pixels that share it */
} shapes[][MAX_BUFFER_PLANES] = {
	[BUFFER_RGB565] = { { 2, 1, 1 } },
	[BUFFER_XRGB8888] = { { 4, 1, 1 } },
	[BUFFER_ARGB8888] = { { 4, 1, 1 } },
	[BUFFER_INDEXED8] = { { 1, 1, 1 } },
	[BUFFER_YUV420] = { { 1, 1, 1 }, { 1, 2, 2 }, { 1, 2, 2 } },
	[BUFFER_YUV422] = { { 1, 1, 1 }, { 1, 2, 1 }, { 1, 2, 1 } },
	[BUFFER_YUV444] = { { 1, 1, 1 }, { 1, 1, 1 }, { 1, 1, 1 } },
	[BUFFER_NV12] = { { 1, 1, 1 }, { 2, 2, 2 } },
	[BUFFER_YUVA420] = { { 1, 1, 1 }, { 1, 2, 2 }, { 1, 2, 2 }, { 1, 1, 1 } },
};

static size_t row_size(const struct pixel_buffer *buffer, struct plane_shape shape)
{
	return (size_t)howmany(buffer->width, shape.across) * (size_t)shape.bytes;
}

size_t pixel_buffer_pack(struct pixel_buffer *buffer, size_t alignment)
{
	size_t size = 0;
	for (int i = 0; i < MAX_BUFFER_PLANES && shapes[buffer->format][i].bytes; i++) {
		struct plane_shape shape = shapes[buffer->format][i];
		buffer->planes[i].offset = size;
		buffer->planes[i].stride = roundup(row_size(buffer, shape), alignment);
		size += buffer->planes[i].stride * (size_t)howmany(buffer->height, shape.down);
	}
	return size;
}

bool pixel_buffer_fits(const struct pixel_buffer *buffer, size_t size)
{
	if ((size_t)buffer->format >= LENGTH(shapes) || MIN(buffer->width, buffer->height) < 1 ||
	    MAX(buffer->width, buffer->height) > MAX_PIECE_SIZE)
		return false;
	for (int i = 0; i < MAX_BUFFER_PLANES && shapes[buffer->format][i].bytes; i++) {
		struct plane_shape shape = shapes[buffer->format][i];
		size_t offset = buffer->planes[i].offset, stride = buffer->planes[i].stride;
		size_t rows = (size_t)howmany(buffer->height, shape.down);
		if (offset > size || stride < row_size(buffer, shape) ||
		    stride > (size - offset) / rows)
			return false;
	}
	return true;
}
