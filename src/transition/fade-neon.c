#include "transition/fade.h"

#if CPU_BUILDS_NEON

/* The rest of a 32-bit build may be for ARMv6. This file runs only once NEON has been found. */
#ifndef __ARM_NEON
#pragma GCC target("arch=armv7-a+neon")
#endif

#include <arm_neon.h>

#define STEP sizeof(uint8x16_t)

void fade_rgb565_neon(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	/* Each product leaves its channel at the top of the lane, ready to be shifted into place.
	 */
	uint16x8_t five_bit_factor = vdupq_n_u16((uint16_t)(fade->factor << 3));
	uint16x8_t six_bit_factor = vdupq_n_u16((uint16_t)(fade->factor << 2));
	size_t i = 0;
	for (; i + STEP <= size; i += STEP) {
		uint16x8_t pixels = vreinterpretq_u16_u8(vld1q_u8(from + i));
		uint16x8_t red = vshrq_n_u16(pixels, 11) * five_bit_factor;
		uint16x8_t green = (vshrq_n_u16(pixels, 5) & vdupq_n_u16(0x3f)) * six_bit_factor;
		uint16x8_t blue = (pixels & vdupq_n_u16(0x1f)) * five_bit_factor;
		pixels = vsriq_n_u16(vsriq_n_u16(red, green, 5), blue, 11);
		vst1q_u8(to + i, vreinterpretq_u8_u16(pixels));
	}
	fade_rgb565_c(fade, to + i, from + i, size - i);
}

/* Looks up each byte, which is under 8, in a table of eight. */
static inline uint8x16_t look_up(uint8x8_t table, uint8x16_t indices)
{
#ifdef __aarch64__
	return vqtbl1q_u8(vcombine_u8(table, table), indices);
#else
	return vcombine_u8(vtbl1_u8(table, vget_low_u8(indices)),
	                   vtbl1_u8(table, vget_high_u8(indices)));
#endif
}

void fade_rgb332_neon(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	uint8x8_t reds = vld1_u8(fade->reds);
	uint8x8_t greens = vld1_u8(fade->greens);
	uint8x8_t blues = vld1_u8(fade->blues);
	uint8x16_t three_bits = vdupq_n_u8(7);
	size_t i = 0;
	for (; i + STEP <= size; i += STEP) {
		uint8x16_t pixels = vld1q_u8(from + i);
		pixels = look_up(reds, vshrq_n_u8(pixels, 5)) |
		         look_up(greens, vshrq_n_u8(pixels, 2) & three_bits) |
		         look_up(blues, pixels & three_bits);
		vst1q_u8(to + i, pixels);
	}
	fade_table_c(fade, to + i, from + i, size - i);
}

void fade_bytes_neon(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	uint8x8_t factor = vdup_n_u8((uint8_t)fade->factor);
	size_t i = 0;
	for (; i + STEP <= size; i += STEP) {
		uint8x16_t bytes = vld1q_u8(from + i);
		uint8x8_t low = vshrn_n_u16(vmull_u8(vget_low_u8(bytes), factor), 8);
		uint8x8_t high = vshrn_n_u16(vmull_u8(vget_high_u8(bytes), factor), 8);
		vst1q_u8(to + i, vcombine_u8(low, high));
	}
	fade_table_c(fade, to + i, from + i, size - i);
}

#endif
