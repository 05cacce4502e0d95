#ifndef PIXEL_FORMAT_H
#define PIXEL_FORMAT_H

#include <stdint.h>

#include <scanstage/buffer.h>

/*
 * Conversions widen a channel by repeating its bits and narrow it by truncating, so narrowing
 * undoes widening. Colour becomes grey by its BT.601 luma, and XRGB8888's X is written as 0xff.
 * Pixels need no alignment. Source and destination must not overlap, and `to` is never read.
 */

/* In bytes. */
static inline size_t pixel_size(enum scanstage_format format)
{
	if (format == SCANSTAGE_FORMAT_XRGB8888)
		return 4;
	return format == SCANSTAGE_FORMAT_RGB565 ? 2 : 1;
}

static inline uint8_t *pixel_row(const struct scanstage_buffer *buffer, int y)
{
	return (uint8_t *)buffer->pixels + (size_t)y * buffer->stride;
}

/* The buffers have the same width and height. Equal formats are copied byte for byte. */
void pixel_convert(const struct scanstage_buffer *to, const struct scanstage_buffer *from);
void pixel_convert_row(void *to, enum scanstage_format to_format, const void *from,
                       enum scanstage_format from_format, size_t count);

/* From the bytes R, G, B, A. Alpha is ignored. */
void pixel_from_rgba_row(void *to, enum scanstage_format format, const uint8_t *rgba, size_t count);
/* To the bytes R, G, B. */
void pixel_to_rgb_row(uint8_t *rgb, const void *from, enum scanstage_format format, size_t count);

#endif
