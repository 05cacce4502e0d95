#include "render/unpack.h"

#include "pixel/word.h"

static void store(uint8_t *row, size_t x, uint32_t red, uint32_t green, uint32_t blue,
                  uint32_t alpha)
{
	pixel_store(row, x, SCANSTAGE_FORMAT_XRGB8888, red | green << 8 | blue << 16 | alpha << 24);
}

/* A GPU may round where all else repeats a channel's bits. */
static void from_rgb565(uint8_t *restrict to, const uint8_t *restrict from, size_t count)
{
	for (size_t x = 0; x < count; x++) {
		uint32_t pixel = pixel_load(from, x, SCANSTAGE_FORMAT_RGB565);
		uint32_t red = pixel >> 11, green = pixel >> 5 & 63, blue = pixel & 31;
		store(to, x, red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2,
		      255);
	}
}

static void from_argb8888(uint8_t *restrict to, const uint8_t *restrict from, size_t count,
                          uint32_t least_alpha)
{
	for (size_t x = 0; x < count; x++) {
		uint32_t pixel = pixel_load(from, x, SCANSTAGE_FORMAT_XRGB8888);
		store(to, x, pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255,
		      pixel >> 24 | least_alpha);
	}
}

typedef uint32_t pixels __attribute__((vector_size(16)));
typedef uint16_t channels __attribute__((vector_size(16)));

/* channel_multiply for the low byte of each half of a pixel. */
static pixels multiply_halves(pixels colors, pixels alpha)
{
	channels product = (channels)(colors & 0xff00ff) * (channels)(alpha | alpha << 16) + 128;
	return (pixels)((product + (product >> 8)) >> 8);
}

static void from_straight_argb8888(uint8_t *restrict to, const uint8_t *restrict from, size_t count)
{
	size_t x = 0;
	for (pixels four; BYTE_ORDER == LITTLE_ENDIAN && x + 4 <= count; x += 4) {
		memcpy(&four, from + 4 * x, sizeof(four));
		pixels outer = multiply_halves(four, four >> 24);
		four = outer >> 16 | outer << 16 |
		       multiply_halves(four >> 8 | 0xff0000, four >> 24) << 8;
		memcpy(to + 4 * x, &four, sizeof(four));
	}
	for (; x < count; x++) {
		uint32_t pixel = pixel_load(from, x, SCANSTAGE_FORMAT_XRGB8888);
		uint32_t alpha = pixel >> 24;
		store(to, x, channel_multiply(pixel >> 16 & 255, alpha),
		      channel_multiply(pixel >> 8 & 255, alpha),
		      channel_multiply(pixel & 255, alpha), alpha);
	}
}

static void from_indices(struct color *to, const struct pixel_buffer *buffer)
{
	struct color colors[MAX_PALETTE_COLORS];
	for (int i = 0; i < MAX_PALETTE_COLORS; i++)
		colors[i] = buffer->palette
		                    ? color_premultiply(palette_color(buffer->palette, i), 1)
		                    : COLOR_BLACK;
	for (int y = 0; y < buffer->height; y++) {
		const uint8_t *from = pixel_buffer_row(buffer, 0, y);
		for (const uint8_t *end = from + buffer->width; from < end; from++)
			*to++ = colors[*from];
	}
}

static void from_colors(uint8_t *to, const struct pixel_buffer *buffer)
{
	size_t width = (size_t)buffer->width;
	for (int y = 0; y < buffer->height; y++, to += 4 * width) {
		const uint8_t *from = pixel_buffer_row(buffer, 0, y);
		if (buffer->format == BUFFER_RGB565)
			from_rgb565(to, from, width);
		else if (buffer->format == BUFFER_XRGB8888)
			from_argb8888(to, from, width, 255);
		else if (buffer->is_premultiplied)
			from_argb8888(to, from, width, 0);
		else
			from_straight_argb8888(to, from, width);
	}
}

static struct texels turn_upright(struct color *to, const struct color *from,
                                  const struct pixel_buffer *buffer)
{
	struct texels upright = { GL_RGBA, buffer->width, buffer->height, to };
	if (buffer->quarter_turns % 2)
		SWAP(upright.width, upright.height);
	struct affine map = pixel_buffer_orientation(buffer);
	ptrdiff_t row = buffer->width;
	ptrdiff_t across = (ptrdiff_t)map.x.x + (ptrdiff_t)map.x.y * row;
	ptrdiff_t down = (ptrdiff_t)map.y.x + (ptrdiff_t)map.y.y * row;
	from += (ptrdiff_t)map.origin.x * (row - 1) +
	        (ptrdiff_t)map.origin.y * (buffer->height - 1) * row;
	for (int y = 0; y < upright.height; y++)
		for (int x = 0; x < upright.width; x++)
			*to++ = from[x * across + y * down];
	return upright;
}

struct texels unpack_colors(const struct pixel_buffer *buffer, byte_array *staging)
{
	size_t area = (size_t)buffer->width * (size_t)buffer->height;
	bool is_upright = pixel_buffer_is_upright(buffer);
	array_reserve(staging, (is_upright ? 4 : 8) * area);
	struct color *colors = (struct color *)staging->items;
	if (buffer->format == BUFFER_INDEXED8)
		from_indices(colors, buffer);
	else
		from_colors(staging->items, buffer);
	return is_upright ? (struct texels){ GL_RGBA, buffer->width, buffer->height, colors }
	                  : turn_upright(colors + area, colors, buffer);
}

static struct texels one_plane(const struct pixel_buffer *buffer, int index, GLenum format,
                               byte_array *staging)
{
	struct plane_size size = pixel_buffer_plane(buffer, index);
	if (buffer->planes[index].stride == size.row)
		return (struct texels){ format, size.width, size.height,
			                pixel_buffer_row(buffer, index, 0) };
	array_reserve(staging, size.row * (size_t)size.height);
	for (int y = 0; y < size.height; y++)
		memcpy(staging->items + (size_t)y * size.row, pixel_buffer_row(buffer, index, y),
		       size.row);
	return (struct texels){ format, size.width, size.height, staging->items };
}

static void interleave(uint8_t *restrict to, const uint8_t *restrict first,
                       const uint8_t *restrict second, size_t count)
{
	for (size_t x = 0; x < count; x++) {
		to[2 * x] = first[x];
		to[2 * x + 1] = second[x];
	}
}

static struct texels two_planes(const struct pixel_buffer *buffer, int first, int second,
                                byte_array *staging)
{
	struct plane_size size = pixel_buffer_plane(buffer, first);
	array_reserve(staging, 2 * size.row * (size_t)size.height);
	for (int y = 0; y < size.height; y++)
		interleave(staging->items + (size_t)y * 2 * size.row,
		           pixel_buffer_row(buffer, first, y), pixel_buffer_row(buffer, second, y),
		           size.row);
	return (struct texels){ GL_LUMINANCE_ALPHA, size.width, size.height, staging->items };
}

struct texels unpack_luma(const struct pixel_buffer *buffer, byte_array *staging)
{
	return buffer->format == BUFFER_YUVA420 ? two_planes(buffer, 0, 3, staging)
	                                        : one_plane(buffer, 0, GL_LUMINANCE, staging);
}

struct texels unpack_chroma(const struct pixel_buffer *buffer, byte_array *staging)
{
	return buffer->format == BUFFER_NV12 ? one_plane(buffer, 1, GL_LUMINANCE_ALPHA, staging)
	                                     : two_planes(buffer, 1, 2, staging);
}
