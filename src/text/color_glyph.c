#include "text/color_glyph.h"

#include <math.h>

/* How much of old pixel `from` lies in new pixel `to`, where a new one is `old_size` long. */
static unsigned overlap(unsigned from, unsigned old_size, unsigned to, unsigned new_size)
{
	return MIN((from + 1) * new_size, (to + 1) * old_size) -
	       MAX(from * new_size, to * old_size);
}

/* The mean of all that the pixel covers. Both pictures are premultiplied. */
static void average(const FT_Bitmap *bitmap, struct image *image, unsigned x, unsigned y)
{
	unsigned width = (unsigned)image->width, height = (unsigned)image->height;
	uint64_t sums[4] = { 0 }, area = (uint64_t)bitmap->width * bitmap->rows;
	for (unsigned v = y * bitmap->rows / height; v * height < (y + 1) * bitmap->rows; v++) {
		const uint8_t *row = bitmap->buffer + (ptrdiff_t)v * bitmap->pitch;
		uint64_t tall = overlap(v, bitmap->rows, y, height);
		for (unsigned u = x * bitmap->width / width; u * width < (x + 1) * bitmap->width;
		     u++) {
			uint64_t weight = tall * overlap(u, bitmap->width, x, width);
			for (size_t i = 0; i < 4; i++)
				sums[i] += weight * row[4 * (size_t)u + i];
		}
	}
	static const int from_bgra[] = { 2, 1, 0, 3 };
	uint8_t *pixel = image->pixels + 4 * ((size_t)y * width + x);
	for (size_t i = 0; i < 4; i++)
		pixel[i] = (uint8_t)((sums[from_bgra[i]] + area / 2) / area);
}

struct glyph color_glyph_create(FT_GlyphSlot slot, double scale)
{
	const FT_Bitmap *bitmap = &slot->bitmap;
	if (!bitmap->width || !bitmap->rows)
		return (struct glyph){ 0 };
	struct image *image = image_create((int)MAX(round(bitmap->width * scale), 1),
	                                   (int)MAX(round(bitmap->rows * scale), 1));
	for (int y = 0; image && y < image->height; y++)
		for (int x = 0; x < image->width; x++)
			average(bitmap, image, (unsigned)x, (unsigned)y);
	return (struct glyph){ image, (int)round(slot->bitmap_left * scale),
		               (int)-round(slot->bitmap_top * scale), .is_color = true };
}
