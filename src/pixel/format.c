#include "pixel/format.h"

#include <assert.h>

#include "pixel/word.h"

/* Compilers turn a loop of a fixed length into vector code at -O2. */
#define BLOCK 16

struct rgb {
	uint8_t r, g, b;
};

/* Repeats the top `bits` bits of a byte through the rest of it. */
SPECIALISED uint8_t widen(uint32_t byte, int bits)
{
	uint8_t top = (uint8_t)(byte & 0xff00U >> bits);
	return (uint8_t)(top | top >> bits | top >> 2 * bits | top >> 3 * bits);
}

SPECIALISED struct rgb unpack(uint32_t pixel, enum scanstage_format format)
{
	switch (format) {
	case SCANSTAGE_FORMAT_RGB565:
		return (struct rgb){ widen(pixel >> 8, 5), widen(pixel >> 3, 6),
			             widen(pixel << 3, 5) };
	case SCANSTAGE_FORMAT_RGB332:
	case SCANSTAGE_FORMAT_INDEXED8:
		return (struct rgb){ widen(pixel, 3), widen(pixel << 3, 3), widen(pixel << 6, 2) };
	case SCANSTAGE_FORMAT_XRGB8888:
		return (struct rgb){ (uint8_t)(pixel >> 16), (uint8_t)(pixel >> 8),
			             (uint8_t)pixel };
	case SCANSTAGE_FORMAT_GREY8:
		break;
	}
	return (struct rgb){ (uint8_t)pixel, (uint8_t)pixel, (uint8_t)pixel };
}

SPECIALISED uint32_t pack(struct rgb color, enum scanstage_format format)
{
	uint32_t r = color.r, g = color.g, b = color.b;
	switch (format) {
	case SCANSTAGE_FORMAT_RGB565:
		return (r & 0xf8) << 8 | (g & 0xfc) << 3 | b >> 3;
	case SCANSTAGE_FORMAT_RGB332:
	case SCANSTAGE_FORMAT_INDEXED8:
		return (r & 0xe0) | (g & 0xe0) >> 3 | b >> 6;
	case SCANSTAGE_FORMAT_XRGB8888:
		return 0xff000000 | r << 16 | g << 8 | b;
	case SCANSTAGE_FORMAT_GREY8:
		break;
	}
	/* The weights add up to 256, so a grey keeps its value. */
	return (77 * r + 150 * g + 29 * b) >> 8;
}

SPECIALISED void convert_run(uint8_t *restrict to, enum scanstage_format to_format,
                             const uint8_t *restrict from, enum scanstage_format from_format,
                             size_t count)
{
	for (size_t x = 0; x < count; x++) {
		struct rgb color = unpack(pixel_load(from, x, from_format), from_format);
		pixel_store(to, x, to_format, pack(color, to_format));
	}
}

SPECIALISED void convert_blocks(uint8_t *to, enum scanstage_format to_format, const uint8_t *from,
                                enum scanstage_format from_format, size_t count)
{
	for (; count >= BLOCK; count -= BLOCK) {
		convert_run(to, to_format, from, from_format, BLOCK);
		to += BLOCK * pixel_size(to_format);
		from += BLOCK * pixel_size(from_format);
	}
	convert_run(to, to_format, from, from_format, count);
}

SPECIALISED void convert_from(enum scanstage_format from_format, enum scanstage_format to_format,
                              void *to, const void *from, size_t count)
{
	if (to_format == from_format)
		memcpy(to, from, count * pixel_size(to_format));
	else
		convert_blocks(to, to_format, from, from_format, count);
}

SPECIALISED void convert_to(enum scanstage_format to_format, enum scanstage_format from_format,
                            void *to, const void *from, size_t count)
{
	WITH_FORMAT(convert_from, from_format, to_format, to, from, count);
}

void pixel_convert_row(void *to, enum scanstage_format to_format, const void *from,
                       enum scanstage_format from_format, size_t count)
{
	WITH_FORMAT(convert_to, to_format, from_format, to, from, count);
}

uint32_t pixel_from_color(uint32_t color, enum scanstage_format format)
{
	return pack(unpack(color, SCANSTAGE_FORMAT_XRGB8888), format);
}

uint32_t pixel_to_color(uint32_t pixel, enum scanstage_format format)
{
	return pack(unpack(pixel, format), SCANSTAGE_FORMAT_XRGB8888) & 0xffffff;
}

void pixel_converter_init(struct pixel_converter *converter, const struct scanstage_buffer *to,
                          enum scanstage_format from, const struct scanstage_palette *palette)
{
	converter->to = to->format;
	converter->from = from;
	converter->looks_up = from == SCANSTAGE_FORMAT_INDEXED8 && to->format != from;
	if (converter->looks_up) {
		for (int i = 0; i < 256; i++)
			converter->table[i] = pixel_from_color(palette->colors[i], to->format);
	} else if (from == SCANSTAGE_FORMAT_INDEXED8) {
		*to->palette = *palette;
	} else if (to->format == SCANSTAGE_FORMAT_INDEXED8) {
		converter->to = from == SCANSTAGE_FORMAT_GREY8 ? from : SCANSTAGE_FORMAT_RGB332;
		to->palette->count = 256;
		for (uint32_t i = 0; i < 256; i++)
			to->palette->colors[i] = pixel_to_color(i, converter->to);
	}
}

SPECIALISED void look_up(enum scanstage_format format, void *to, const uint8_t *indices,
                         const uint32_t *table, size_t count)
{
#pragma GCC unroll 4
	for (size_t x = 0; x < count; x++)
		pixel_store(to, x, format, table[indices[x]]);
}

void pixel_converter_run(const struct pixel_converter *converter, void *to, const void *from,
                         size_t count)
{
	if (converter->looks_up) {
		WITH_FORMAT(look_up, converter->to, to, from, converter->table, count);
	} else {
		pixel_convert_row(to, converter->to, from, converter->from, count);
	}
}

void pixel_convert(const struct scanstage_buffer *to, const struct scanstage_buffer *from)
{
	assert(to->width == from->width && to->height == from->height);
	struct pixel_converter converter;
	pixel_converter_init(&converter, to, from->format, from->palette);
	for (int y = 0; y < to->height; y++)
		pixel_converter_run(&converter, pixel_row(to, y), pixel_row(from, y),
		                    (size_t)to->width);
}

SPECIALISED void from_rgba(enum scanstage_format format, void *to, const uint8_t *rgba,
                           size_t count)
{
	for (size_t x = 0; x < count; x++, rgba += 4)
		pixel_store(to, x, format, pack((struct rgb){ rgba[0], rgba[1], rgba[2] }, format));
}

void pixel_from_rgba_row(void *to, enum scanstage_format format, const uint8_t *rgba, size_t count)
{
	WITH_FORMAT(from_rgba, format, to, rgba, count);
}

SPECIALISED void to_rgb(enum scanstage_format format, uint8_t *rgb, const void *from, size_t count)
{
	for (size_t x = 0; x < count; x++) {
		struct rgb color = unpack(pixel_load(from, x, format), format);
		*rgb++ = color.r;
		*rgb++ = color.g;
		*rgb++ = color.b;
	}
}

void pixel_to_rgb_row(uint8_t *rgb, const void *from, enum scanstage_format format, size_t count)
{
	WITH_FORMAT(to_rgb, format, rgb, from, count);
}

void pixel_read_rgb_row(uint8_t *rgb, const struct scanstage_buffer *from, int y)
{
	const uint8_t *row = pixel_row(from, y);
	if (from->format != SCANSTAGE_FORMAT_INDEXED8) {
		pixel_to_rgb_row(rgb, row, from->format, (size_t)from->width);
		return;
	}
	for (int x = 0; x < from->width; x++) {
		uint32_t color = from->palette->colors[row[x]];
		*rgb++ = (uint8_t)(color >> 16);
		*rgb++ = (uint8_t)(color >> 8);
		*rgb++ = (uint8_t)color;
	}
}
