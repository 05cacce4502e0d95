#include "transition/fade.h"

#if CPU_BUILDS_X86

#include <immintrin.h>

#include "base/util.h"

#define AVX2 __attribute__((target("avx2")))
#define STEP sizeof(__m256i)

/*
 * Gives `narrower` the bytes before the first aligned step and returns their number, since a store
 * across two cache lines costs two. The number is even, so that no RGB565 pixel is split.
 */
static size_t fade_head(fade_kernel *narrower, const struct fade *fade, uint8_t *to,
                        const uint8_t *from, size_t size)
{
	size_t head = MIN(-(uintptr_t)to % STEP / 2 * 2, size);
	narrower(fade, to, from, head);
	return head;
}

/* Scales the channel under `mask` in each 16-bit lane. `factor` is in the lanes' high bytes. */
AVX2 static inline __m256i scale(__m256i pixels, uint16_t mask, __m256i factor)
{
	__m256i masks = _mm256_set1_epi16((short)mask);
	__m256i scaled = _mm256_mulhi_epu16(pixels & masks, factor);
	if (mask & 1)
		return scaled; /* the lowest channel has no fraction to drop */
	return scaled & masks;
}

AVX2 void fade_rgb565_avx2(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	size_t i = fade_head(fade_rgb565_sse2, fade, to, from, size);
	__m256i factor = _mm256_set1_epi16((short)(fade->factor << 8));
#pragma GCC unroll 4
	for (size_t steps = (size - i) / STEP; steps > 0; steps--, i += STEP) {
		__m256i pixels = _mm256_loadu_si256((const void *)(from + i));
		pixels = scale(pixels, 0xf800, factor) | scale(pixels, 0x07e0, factor) |
		         scale(pixels, 0x001f, factor);
		_mm256_storeu_si256((void *)(to + i), pixels);
	}
	_mm256_zeroupper();
	fade_rgb565_sse2(fade, to + i, from + i, size - i);
}

/* Looks up each byte's low three bits in a table of eight. */
AVX2 static inline __m256i look_up(__m256i table, __m256i indices)
{
	return _mm256_shuffle_epi8(table, indices & _mm256_set1_epi8(7));
}

AVX2 static inline __m256i load_table(const uint8_t table[8])
{
	return _mm256_broadcastq_epi64(_mm_loadl_epi64((const void *)table));
}

AVX2 void fade_rgb332_avx2(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	size_t i = fade_head(fade_rgb332_sse2, fade, to, from, size);
	__m256i reds = load_table(fade->reds);
	__m256i greens = load_table(fade->greens);
	__m256i blues = load_table(fade->blues);
#pragma GCC unroll 4
	for (size_t steps = (size - i) / STEP; steps > 0; steps--, i += STEP) {
		__m256i pixels = _mm256_loadu_si256((const void *)(from + i));
		pixels = look_up(reds, _mm256_srli_epi16(pixels, 5)) |
		         look_up(greens, _mm256_srli_epi16(pixels, 2)) | look_up(blues, pixels);
		_mm256_storeu_si256((void *)(to + i), pixels);
	}
	_mm256_zeroupper();
	fade_rgb332_sse2(fade, to + i, from + i, size - i);
}

AVX2 void fade_bytes_avx2(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	size_t i = fade_head(fade_bytes_sse2, fade, to, from, size);
	__m256i factor = _mm256_set1_epi16((short)(fade->factor << 8));
#pragma GCC unroll 4
	for (size_t steps = (size - i) / STEP; steps > 0; steps--, i += STEP) {
		__m256i bytes = _mm256_loadu_si256((const void *)(from + i));
		bytes = scale(bytes, 0x00ff, factor) | scale(bytes, 0xff00, factor);
		_mm256_storeu_si256((void *)(to + i), bytes);
	}
	_mm256_zeroupper();
	fade_bytes_sse2(fade, to + i, from + i, size - i);
}

#endif
