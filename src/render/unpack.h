#ifndef RENDER_UNPACK_H
#define RENDER_UNPACK_H

#include "base/array.h"
#include "draw/pixel_buffer.h"
#include "render/texture.h"

typedef ARRAY(uint8_t) byte_array;

/*
 * These lay a buffer's `data` out for a texture, since GLES 2.0 knows no strides. The result is
 * lent from the buffer or from `staging`.
 */

/* For all but YUV: upright, premultiplied RGBA. */
struct texels unpack_colors(const struct pixel_buffer *buffer, byte_array *staging);
/* Y, with alpha if there is any. */
struct texels unpack_luma(const struct pixel_buffer *buffer, byte_array *staging);
/* U and V together, which spares each pixel a lookup. */
struct texels unpack_chroma(const struct pixel_buffer *buffer, byte_array *staging);

#endif
