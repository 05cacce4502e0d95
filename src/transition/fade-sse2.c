#include "transition/fade.h"

#if CPU_BUILDS_X86

#include <emmintrin.h>

#define SSE2 __attribute__((target("sse2")))
#define STEP sizeof(__m128i)

/* Scales the channel under `mask` in each 16-bit lane. `factor` is in the lanes' high bytes. */
SSE2 static inline __m128i scale(__m128i pixels, uint16_t mask, __m128i factor)
{
	__m128i masks = _mm_set1_epi16((short)mask);
	__m128i scaled = _mm_mulhi_epu16(pixels & masks, factor);
	if (mask & 1)
		return scaled; /* the lowest channel has no fraction to drop */
	return scaled & masks;
}

SSE2 void fade_rgb565_sse2(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	__m128i factor = _mm_set1_epi16((short)(fade->factor << 8));
	size_t i = 0;
	for (; i + STEP <= size; i += STEP) {
		__m128i pixels = _mm_loadu_si128((const void *)(from + i));
		pixels = scale(pixels, 0xf800, factor) | scale(pixels, 0x07e0, factor) |
		         scale(pixels, 0x001f, factor);
		_mm_storeu_si128((void *)(to + i), pixels);
	}
	fade_rgb565_c(fade, to + i, from + i, size - i);
}

SSE2 void fade_rgb332_sse2(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	__m128i factor = _mm_set1_epi16((short)(fade->factor << 8));
	size_t i = 0;
	for (; i + STEP <= size; i += STEP) {
		__m128i pixels = _mm_loadu_si128((const void *)(from + i));
		__m128i even = scale(pixels, 0x00e0, factor) | scale(pixels, 0x001c, factor) |
		               scale(pixels, 0x0003, factor);
		__m128i odd = scale(pixels, 0xe000, factor) | scale(pixels, 0x1c00, factor) |
		              scale(pixels, 0x0300, factor);
		_mm_storeu_si128((void *)(to + i), even | odd);
	}
	fade_table_c(fade, to + i, from + i, size - i);
}

SSE2 void fade_bytes_sse2(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	__m128i factor = _mm_set1_epi16((short)(fade->factor << 8));
	size_t i = 0;
	for (; i + STEP <= size; i += STEP) {
		__m128i bytes = _mm_loadu_si128((const void *)(from + i));
		bytes = scale(bytes, 0x00ff, factor) | scale(bytes, 0xff00, factor);
		_mm_storeu_si128((void *)(to + i), bytes);
	}
	fade_table_c(fade, to + i, from + i, size - i);
}

#endif
