#include "transition/blend.h"

blend_kernel *blend_choose(void)
{
	static blend_kernel *const tiers[CPU_TIER_COUNT] = {
		[CPU_TIER_C] = blend_c,
#if CPU_BUILDS_X86
		[CPU_TIER_SSE2] = blend_sse2,
		[CPU_TIER_AVX2] = blend_avx2,
#endif
#if CPU_BUILDS_NEON
		[CPU_TIER_NEON] = blend_neon,
#endif
	};
	return tiers[cpu_tier_current()];
}

SPECIALISED void blend_pixels(enum scanstage_format format, uint8_t *to, const uint8_t *a,
                              const uint8_t *b, size_t size, unsigned weight)
{
	for (size_t x = 0; x < size / pixel_size(format); x++) {
		uint32_t pixel = blend_pixel(pixel_load(a, x, format), pixel_load(b, x, format),
		                             weight, format);
		pixel_store(to, x, format, pixel);
	}
}

void blend_c(enum scanstage_format format, uint8_t *to, const uint8_t *a, const uint8_t *b,
             size_t size, unsigned weight)
{
	WITH_FORMAT(blend_pixels, format, to, a, b, size, weight);
}
