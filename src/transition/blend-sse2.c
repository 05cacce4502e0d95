#include "transition/blend.h"

#if CPU_BUILDS_X86

#include <emmintrin.h>

#define TARGET __attribute__((target("sse2")))

typedef uint16_t lanes __attribute__((vector_size(16)));

TARGET SPECIALISED lanes scale(lanes values, unsigned weight)
{
	return (lanes)_mm_mulhi_epi16((__m128i)values, _mm_set1_epi16((short)(-256 * (int)weight)));
}

#include "transition/blend-vector.h"

TARGET void blend_sse2(enum scanstage_format format, uint8_t *to, const uint8_t *a,
                       const uint8_t *b, size_t size, unsigned weight)
{
	size_t done = blend_vectors(format, to, a, b, size, weight);
	blend_c(format, to + done, a + done, b + done, size - done, weight);
}

#endif
