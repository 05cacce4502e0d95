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

int pixel_buffer_count_planes(const struct pixel_buffer *buffer)
{
	int count = 0;
	while (count < MAX_BUFFER_PLANES && shapes[buffer->format][count].bytes)
		count++;
	return count;
}

struct plane_size pixel_buffer_plane(const struct pixel_buffer *buffer, int index)
{
	struct plane_shape shape = shapes[buffer->format][index];
	int width = howmany(buffer->width, shape.across);
	return (struct plane_size){ width, howmany(buffer->height, shape.down), shape.across,
		                    shape.down, (size_t)width * (size_t)shape.bytes };
}

size_t pixel_buffer_pack(struct pixel_buffer *buffer, size_t alignment)
{
	size_t size = 0;
	for (int i = 0; i < pixel_buffer_count_planes(buffer); i++) {
		struct plane_size plane = pixel_buffer_plane(buffer, i);
		buffer->planes[i].offset = size;
		buffer->planes[i].stride = roundup(plane.row, alignment);
		size += buffer->planes[i].stride * (size_t)plane.height;
	}
	return size;
}

bool pixel_buffer_fits(const struct pixel_buffer *buffer, size_t size)
{
	if ((size_t)buffer->format >= LENGTH(shapes) || MIN(buffer->width, buffer->height) < 1 ||
	    MAX(buffer->width, buffer->height) > MAX_PIECE_SIZE)
		return false;
	for (int i = 0; i < pixel_buffer_count_planes(buffer); i++) {
		struct plane_size plane = pixel_buffer_plane(buffer, i);
		size_t offset = buffer->planes[i].offset, stride = buffer->planes[i].stride;
		if (offset > size || stride < plane.row ||
		    stride > (size - offset) / (size_t)plane.height)
			return false;
	}
	return true;
}

struct affine pixel_buffer_orientation(const struct pixel_buffer *buffer)
{
	static const struct affine turn_back = { .x.y = -1, .y.x = 1, .origin.y = 1 };
	static const struct affine mirror = { .x.x = -1, .y.y = 1, .origin.x = 1 };
	struct affine map = AFFINE_IDENTITY;
	for (int i = 0; i < buffer->quarter_turns; i++)
		map = affine_compose(&turn_back, &map);
	return buffer->is_mirrored ? affine_compose(&mirror, &map) : map;
}
