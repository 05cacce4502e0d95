#ifndef PIXEL_FORMAT_H
#define PIXEL_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

#include <scanstage/buffer.h>

/*
 * Conversions widen a channel by repeating its bits and narrow it by truncating, so narrowing
 * undoes widening. Colour becomes grey by its BT.601 luma, and XRGB8888's X is written as 0xff.
 * Pixels need no alignment. Source and destination must not overlap, and `to` is never read.
 * Functions that are given no palette take INDEXED8 to have the colours of RGB332.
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

/* Between a pixel and 0xRRGGBB. */
uint32_t pixel_from_color(uint32_t color, enum scanstage_format format);
uint32_t pixel_to_color(uint32_t pixel, enum scanstage_format format);

/*
 * The buffers have the same width and height. Equal formats are copied byte for byte. An indexed
 * `to` is given the palette of `from`, or else the 256 greys of GREY8 or colours of RGB332.
 */
void pixel_convert(const struct scanstage_buffer *to, const struct scanstage_buffer *from);
void pixel_convert_row(void *to, enum scanstage_format to_format, const void *from,
                       enum scanstage_format from_format, size_t count);

/* pixel_convert() for pixels that come a run at a time. */
struct pixel_converter {
	enum scanstage_format to, from;
	bool looks_up;
	uint32_t table[256];
};

/* Writes the palette of an indexed `to`. `palette` is that of an indexed source. */
void pixel_converter_init(struct pixel_converter *converter, const struct scanstage_buffer *to,
                          enum scanstage_format from, const struct scanstage_palette *palette);
void pixel_converter_run(const struct pixel_converter *converter, void *to, const void *from,
                         size_t count);

/* From the bytes R, G, B, A. Alpha is ignored. */
void pixel_from_rgba_row(void *to, enum scanstage_format format, const uint8_t *rgba, size_t count);
/* To the bytes R, G, B. */
void pixel_to_rgb_row(uint8_t *rgb, const void *from, enum scanstage_format format, size_t count);
/* The same for row `y` of a buffer, through its palette if it is indexed. */
void pixel_read_rgb_row(uint8_t *rgb, const struct scanstage_buffer *from, int y);

#endif
