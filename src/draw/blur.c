#include "draw/blur.h"

#include "draw/color.h"

#define SIDE 96   /* the longer one, in texels */
#define SAMPLES 2 /* each way, in a texel */
#define RADIUS 3
#define ROUNDS 3 /* of a box blur, which together are nearly Gaussian */
#define BRIGHTNESS 0.7

static int yuv_sample(const struct pixel_buffer *buffer, int plane, int channel, struct vec3 at)
{
	struct plane_size size = pixel_buffer_plane(buffer, plane);
	size_t step = size.row / (size_t)size.width;
	return pixel_buffer_row(
		buffer, plane,
		(int)(at.y * size.height))[(size_t)(at.x * size.width) * step + (size_t)channel];
}

/* Blurred, any video looks right by BT.709. */
static struct vec3 yuv_color(const struct pixel_buffer *buffer, double x, double y)
{
	struct affine orientation = pixel_buffer_orientation(buffer);
	struct vec3 at = affine_flat_point(&orientation, x, y);
	bool is_paired = buffer->format == BUFFER_NV12;
	double luma = yuv_sample(buffer, 0, 0, at), u = yuv_sample(buffer, 1, 0, at) - 128;
	double v = yuv_sample(buffer, is_paired ? 1 : 2, is_paired, at) - 128;
	luma = buffer->is_full_range ? luma : (luma - 16) * 255 / 219;
	return (struct vec3){ luma + 1.79 * v, luma - 0.21 * u - 0.53 * v, luma + 2.11 * u };
}

/* `x` and `y` lie between 0 and 1. */
static struct vec3 color_at(const struct image *image, double x, double y)
{
	if (image->buffer)
		return yuv_color(image->buffer, x, y);
	size_t index = (size_t)(y * image->stored_height) * (size_t)image->stored_width +
	               (size_t)(x * image->stored_width);
	const uint8_t *pixel = image->pixels + 4 * index;
	return (struct vec3){ pixel[0], pixel[1], pixel[2] };
}

static struct color shrunk_color(const struct image *image, const struct image *small, int x, int y)
{
	struct vec3 sum = { 0 };
	for (int down = 0; down < SAMPLES; down++)
		for (int across = 0; across < SAMPLES; across++)
			sum = vec3_add(sum, color_at(image,
			                             (x + (across + 0.5) / SAMPLES) / small->width,
			                             (y + (down + 0.5) / SAMPLES) / small->height));
	sum = vec3_scale(sum, BRIGHTNESS / (SAMPLES * SAMPLES));
	return (struct color){ (uint8_t)CLAMP(sum.x, 0, 255), (uint8_t)CLAMP(sum.y, 0, 255),
		               (uint8_t)CLAMP(sum.z, 0, 255), 255 };
}

/* One channel of a row or a column. */
static void blur_line(uint8_t *line, int count, ptrdiff_t stride)
{
	uint8_t padded[SIDE + 2 * RADIUS];
	for (int i = 0; i < count + 2 * RADIUS; i++)
		padded[i] = line[CLAMP(i - RADIUS, 0, count - 1) * stride];
	for (int i = 0; i < count; i++) {
		int sum = RADIUS;
		for (int tap = 0; tap <= 2 * RADIUS; tap++)
			sum += padded[i + tap];
		line[i * stride] = (uint8_t)(sum / (2 * RADIUS + 1));
	}
}

struct image *image_blurred(const struct image *image)
{
	if (image->buffer && !(image->buffer->data && pixel_buffer_is_yuv(image->buffer)))
		return NULL;
	double scale = (double)SIDE / MAX(image->width, image->height);
	struct image *small = image_create(MAX((int)lround(image->width * scale), 1),
	                                   MAX((int)lround(image->height * scale), 1));
	if (!small)
		return NULL;
	struct color *to = (struct color *)small->pixels;
	for (int y = 0; y < small->height; y++)
		for (int x = 0; x < small->width; x++)
			*to++ = shrunk_color(image, small, x, y);

	ptrdiff_t row = 4 * (ptrdiff_t)small->width;
	for (int i = 0; i < 3 * ROUNDS; i++) {
		uint8_t *channel = small->pixels + i % 3;
		for (ptrdiff_t y = 0; y < small->height; y++)
			blur_line(channel + y * row, small->width, 4);
		for (ptrdiff_t x = 0; x < small->width; x++)
			blur_line(channel + 4 * x, small->height, row);
	}
	return small;
}
