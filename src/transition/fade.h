#ifndef TRANSITION_FADE_H
#define TRANSITION_FADE_H

#include <stdint.h>

#include <scanstage/buffer.h>

#include "pixel/cpu.h"

struct fade;

/* Fades a row that is `size` bytes long, at any alignment. `to` may equal `from`. */
typedef void fade_kernel(const struct fade *fade, uint8_t *to, const uint8_t *from, size_t size);

/* One picture's fade: each channel `c` becomes floor(c * factor / 256). */
struct fade {
	fade_kernel *row;
	unsigned factor;
	uint8_t table[256]; /* the result for each byte, unless the format is RGB565 */
	/* RGB332 only: each channel's part of the result, by the three bits where it starts. */
	uint8_t reds[8], greens[8], blues[8];
};

/* `factor` is 0 to 255. At 256 a fade is a copy, and leaving that out keeps it within a byte. */
void fade_init(struct fade *fade, enum scanstage_format format, unsigned factor);

/* The reference. The `bytes` kernels serve the formats whose channels are bytes. */
fade_kernel fade_rgb565_c, fade_table_c;

#if CPU_BUILDS_X86
fade_kernel fade_rgb565_sse2, fade_rgb332_sse2, fade_bytes_sse2;
fade_kernel fade_rgb565_avx2, fade_rgb332_avx2, fade_bytes_avx2;
#endif
#if CPU_BUILDS_NEON
fade_kernel fade_rgb565_neon, fade_rgb332_neon, fade_bytes_neon;
#endif

#endif
