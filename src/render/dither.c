#include "render/dither.h"

#include "pixel/format.h"

#define THRESHOLDS 16

void dither_init_thresholds(struct texture *texture)
{
	static const uint32_t bayer[] = { 0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5 };
	uint32_t texels[THRESHOLDS];
	for (int i = 0; i < THRESHOLDS; i++)
		texels[i] = (16 * bayer[i] + 8) * 0x01010101;
	if (texture_load(texture, 4, 4, texels))
		texture_repeat(texture);
}

/* What becomes of one channel's byte when its low bits are cut off. */
static int shown(int byte, int shift, enum scanstage_format format)
{
	uint32_t pixel = pixel_from_color((uint32_t)byte << shift, format);
	return (int)(pixel_to_color(pixel, format) >> shift & 0xff);
}

void dither_init_levels(struct texture *texture, enum scanstage_format format, bool packed)
{
	uint8_t texels[THRESHOLDS][256][4] = { 0 };
	for (int channel = 0, shift = 16; channel < 3; channel++, shift -= 8) {
		/* Between the levels as they show, so that those come out as they are. */
		for (int byte = 0, low = 0, high = 0; byte < 256; byte++) {
			if (byte == high) {
				low = byte;
				while (high < 255 &&
				       (high == low || shown(high, shift, format) != high))
					high++;
			}
			for (int row = 0; row < THRESHOLDS; row++) {
				bool is_high = 2 * THRESHOLDS * (byte - low) >=
				               (2 * row + 1) * (high - low);
				uint32_t level = (uint32_t)(is_high ? high : low);
				texels[row][byte][channel] =
					(uint8_t)(packed ? pixel_from_color(level << shift, format)
				                         : level);
			}
		}
	}
	texture_load(texture, 256, THRESHOLDS, texels);
}
