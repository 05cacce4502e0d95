#include "asset/picture/swatches.h"

#include <string.h>

static bool add_color(struct swatches *swatches, struct color color, uint64_t place)
{
	struct palette *palette = swatches->palette;
	int at = 0;
	while (at < palette->count && memcmp(&palette->colors[at], &color, sizeof(color)) != 0)
		at++;
	if (at == MAX_PALETTE_COLORS)
		return false;
	if (at == palette->count)
		palette->count++;
	else if (swatches->first_seen[at] < place)
		return true;

	for (; at > 0 && swatches->first_seen[at - 1] > place; at--) {
		palette->colors[at] = palette->colors[at - 1];
		swatches->first_seen[at] = swatches->first_seen[at - 1];
	}
	palette->colors[at] = color;
	swatches->first_seen[at] = place;
	return true;
}

bool swatches_add_row(struct swatches *swatches, const struct picture_row *row, struct error *error)
{
	const uint8_t *pixel = row->pixels;
	for (int i = 0; i < row->count; i++, pixel += 4) {
		if (pixel[3] == 0 || (i > 0 && memcmp(pixel, pixel - 4, 4) == 0))
			continue;
		uint64_t place = (uint64_t)row->y << 32 | (uint32_t)(row->x + i * row->step);
		if (!add_color(swatches, (struct color){ pixel[0], pixel[1], pixel[2], 255 },
		               place))
			return error_set(error,
			                 "the picture has more than %d colours; save it as an "
			                 "indexed PNG, or scale its swatches without smoothing",
			                 MAX_PALETTE_COLORS);
	}
	return true;
}
