#ifndef TRANSITION_BLEND_H
#define TRANSITION_BLEND_H

#include "pixel/cpu.h"
#include "pixel/word.h"

/* Blends the channels under `mask` where they lie. Masking again drops the fractions. */
SPECIALISED uint32_t blend_channels(uint32_t a, uint32_t b, unsigned weight, uint32_t mask)
{
	return ((a & mask) * (256 - weight) + (b & mask) * weight) >> 8 & mask;
}

/* Each channel becomes floor((a * (256 - weight) + b * weight) / 256). Not for indices. */
SPECIALISED uint32_t blend_pixel(uint32_t a, uint32_t b, unsigned weight,
                                 enum scanstage_format format)
{
	if (format == SCANSTAGE_FORMAT_RGB565)
		return blend_channels(a, b, weight, 0xf800) | blend_channels(a, b, weight, 0x07e0) |
		       blend_channels(a, b, weight, 0x001f);
	if (format == SCANSTAGE_FORMAT_RGB332)
		return blend_channels(a, b, weight, 0xe0) | blend_channels(a, b, weight, 0x1c) |
		       blend_channels(a, b, weight, 0x03);
	if (format == SCANSTAGE_FORMAT_XRGB8888)
		return blend_channels(a, b, weight, 0x00ff00ff) |
		       blend_channels(a >> 8, b >> 8, weight, 0x00ff00ff) << 8;
	return blend_channels(a, b, weight, 0xff);
}

/* blend_pixel() over `size` bytes at any alignment. `to` may equal `a` or `b`. */
typedef void blend_kernel(enum scanstage_format format, uint8_t *to, const uint8_t *a,
                          const uint8_t *b, size_t size, unsigned weight);

/* The kernel for the current CPU tier. */
blend_kernel *blend_choose(void);

blend_kernel blend_c; /* the reference */
#if CPU_BUILDS_X86
blend_kernel blend_sse2, blend_avx2;
#endif
#if CPU_BUILDS_NEON
blend_kernel blend_neon;
#endif

#endif
