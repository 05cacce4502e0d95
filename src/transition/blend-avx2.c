#include "transition/blend.h"

#if CPU_BUILDS_X86

#include <immintrin.h>

#define TARGET __attribute__((target("avx2")))

typedef uint16_t lanes __attribute__((vector_size(32)));

TARGET SPECIALISED lanes scale(lanes values, unsigned weight)
{
	return (lanes)_mm256_mulhi_epi16((__m256i)values,
	                                 _mm256_set1_epi16((short)(-256 * (int)weight)));
}

#include "transition/blend-vector.h"

TARGET void blend_avx2(enum scanstage_format format, uint8_t *to, const uint8_t *a,
                       const uint8_t *b, size_t size, unsigned weight)
{
	size_t done = blend_vectors(format, to, a, b, size, weight);
	_mm256_zeroupper();
	blend_sse2(format, to + done, a + done, b + done, size - done, weight);
}

#endif
