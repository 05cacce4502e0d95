#include "pixel/cpu.h"

#if CPU_BUILDS_NEON

/* The rest of a 32-bit build may be for ARMv6. This file runs only once NEON has been found. */
#ifndef __ARM_NEON
#pragma GCC target("arch=armv7-a+neon")
#endif

#include <arm_neon.h>

#include "transition/blend.h"

#define TARGET

typedef uint16_t lanes __attribute__((vector_size(16)));

TARGET SPECIALISED lanes scale(lanes values, unsigned weight)
{
	return (lanes)vqdmulhq_n_s16((int16x8_t)values, (int16_t)(-128 * (int)weight));
}

#include "transition/blend-vector.h"

TARGET void blend_neon(enum scanstage_format format, uint8_t *to, const uint8_t *a,
                       const uint8_t *b, size_t size, unsigned weight)
{
	size_t done = blend_vectors(format, to, a, b, size, weight);
	blend_c(format, to + done, a + done, b + done, size - done, weight);
}

#endif
