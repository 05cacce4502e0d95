#include "pixel/palette.h"

#include <limits.h>

static int squared_difference(uint32_t a, uint32_t b, int shift)
{
	int difference = (int)(a >> shift & 0xff) - (int)(b >> shift & 0xff);
	return difference * difference;
}

uint8_t palette_nearest(const struct scanstage_palette *palette, uint32_t color)
{
	int nearest = 0, least = INT_MAX;
	for (int i = 0; i < palette->count && least > 0; i++) {
		uint32_t entry = palette->colors[i];
		int distance = squared_difference(entry, color, 16) +
		               squared_difference(entry, color, 8) +
		               squared_difference(entry, color, 0);
		if (distance < least) {
			least = distance;
			nearest = i;
		}
	}
	return (uint8_t)nearest;
}
