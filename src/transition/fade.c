#include "transition/fade.h"

#include "transition/blend.h"

static const struct kernels {
	fade_kernel *rgb565, *rgb332, *bytes;
} tiers[CPU_TIER_COUNT] = {
	[CPU_TIER_C] = { fade_rgb565_c, fade_table_c, fade_table_c },
#if CPU_BUILDS_X86
	[CPU_TIER_SSE2] = { fade_rgb565_sse2, fade_rgb332_sse2, fade_bytes_sse2 },
	[CPU_TIER_AVX2] = { fade_rgb565_avx2, fade_rgb332_avx2, fade_bytes_avx2 },
#endif
#if CPU_BUILDS_NEON
	[CPU_TIER_NEON] = { fade_rgb565_neon, fade_rgb332_neon, fade_bytes_neon },
#endif
};

void fade_rgb565_c(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	unsigned factor = fade->factor;
	for (size_t x = 0; x < size / 2; x++) {
		uint32_t pixel = pixel_load(from, x, SCANSTAGE_FORMAT_RGB565);
		pixel = blend_pixel(0, pixel, factor, SCANSTAGE_FORMAT_RGB565);
		pixel_store(to, x, SCANSTAGE_FORMAT_RGB565, pixel);
	}
}

void fade_table_c(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size)
{
	for (size_t i = 0; i < size; i++)
		to[i] = fade->table[from[i]];
}

static void build_rgb332_tables(struct fade *fade)
{
	for (unsigned i = 0; i < 8; i++) {
		fade->reds[i] = (uint8_t)blend_channels(0, i << 5, fade->factor, 0xe0);
		fade->greens[i] = (uint8_t)blend_channels(0, i << 2, fade->factor, 0x1c);
		fade->blues[i] = (uint8_t)blend_channels(0, i, fade->factor, 0x03);
	}
	for (unsigned i = 0; i < 256; i++)
		fade->table[i] = fade->reds[i >> 5] | fade->greens[i >> 2 & 7] | fade->blues[i & 7];
}

void fade_init(struct fade *fade, enum scanstage_format format, unsigned factor)
{
	const struct kernels *kernels = &tiers[cpu_tier_current()];
	fade->factor = factor;
	switch (format) {
	case SCANSTAGE_FORMAT_RGB565:
		fade->row = kernels->rgb565;
		break;
	case SCANSTAGE_FORMAT_RGB332:
		fade->row = kernels->rgb332;
		build_rgb332_tables(fade);
		break;
	case SCANSTAGE_FORMAT_XRGB8888:
	case SCANSTAGE_FORMAT_INDEXED8:
	case SCANSTAGE_FORMAT_GREY8:
		fade->row = kernels->bytes;
		for (unsigned i = 0; i < 256; i++)
			fade->table[i] = (uint8_t)blend_channels(0, i, factor, 0xff);
		break;
	}
}
