#ifndef DRAW_PIXEL_BUFFER_H
#define DRAW_PIXEL_BUFFER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/resource.h"
#include "draw/geometry.h"
#include "draw/palette.h"

#define MAX_BUFFER_PLANES 4
/* DRM_FORMAT_MOD_INVALID: the buffer's maker did not say. */
#define UNKNOWN_MODIFIER ((UINT64_C(1) << 56) - 1)

/* Laid out as the DRM formats of these names. */
enum buffer_format {
	BUFFER_RGB565,
	BUFFER_XRGB8888,
	BUFFER_ARGB8888,
	BUFFER_INDEXED8,
	BUFFER_YUV420, /* Y, U and V. Half of an odd side is rounded up */
	BUFFER_YUV422,
	BUFFER_YUV444,
	BUFFER_NV12,    /* Y, and U and V in turn */
	BUFFER_YUVA420, /* YUV420, and a plane of alpha */
};

enum yuv_matrix {
	YUV_BT601,
	YUV_BT709,
	YUV_BT2020,
};

/*
 * One frame that another process has made. Its pixels stand still while anything refers to it, and
 * its `destroy` gives them back.
 */
struct pixel_buffer {
	struct resource resource;
	enum buffer_format format;
	int width, height; /* at most MAX_PIECE_SIZE */
	struct {
		size_t offset, stride; /* in bytes */
	} planes[MAX_BUFFER_PLANES];
	const uint8_t *data; /* NULL if only the GPU can read it */
	int dma_buf;         /* -1 unless it is one */
	uint64_t modifier;   /* of a dma-buf */

	enum yuv_matrix matrix;
	bool is_full_range;
	bool is_premultiplied;
	int quarter_turns;       /* clockwise, to bring it upright */
	bool is_mirrored;        /* left to right, before it is turned */
	struct palette *palette; /* for BUFFER_INDEXED8 */
};

/* Gives it planes one after another, with rows padded to `alignment`. Returns their size. */
size_t pixel_buffer_pack(struct pixel_buffer *buffer, size_t alignment);
/* Whether its sides are allowed, and all its planes lie in `size` bytes. */
bool pixel_buffer_fits(const struct pixel_buffer *buffer, size_t size);

struct plane_size {
	int width, height; /* in samples */
	int across, down;  /* the pixels that share one */
	size_t row;        /* in bytes, without padding */
};

int pixel_buffer_count_planes(const struct pixel_buffer *buffer);
struct plane_size pixel_buffer_plane(const struct pixel_buffer *buffer, int index);
/* The map from the upright picture to the buffer, each from 0 to 1. */
struct affine pixel_buffer_orientation(const struct pixel_buffer *buffer);

static inline const uint8_t *pixel_buffer_row(const struct pixel_buffer *buffer, int plane, int y)
{
	return buffer->data + buffer->planes[plane].offset +
	       (size_t)y * buffer->planes[plane].stride;
}

static inline bool pixel_buffer_is_yuv(const struct pixel_buffer *buffer)
{
	return buffer->format >= BUFFER_YUV420;
}

/* By its format alone. */
static inline bool pixel_buffer_is_opaque(const struct pixel_buffer *buffer)
{
	return buffer->format != BUFFER_ARGB8888 && buffer->format != BUFFER_INDEXED8 &&
	       buffer->format != BUFFER_YUVA420;
}

static inline bool pixel_buffer_is_upright(const struct pixel_buffer *buffer)
{
	return buffer->quarter_turns == 0 && !buffer->is_mirrored;
}

#endif
