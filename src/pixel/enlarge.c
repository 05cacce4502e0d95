#include "pixel/enlarge.h"

#include "base/util.h"
#include "pixel/palette.h"
#include "pixel/word.h"

/* Columns are done in strips of this many, so that a row can be built on the stack. */
#define STRIP 2048

static uint32_t black_of(const struct scanstage_buffer *buffer)
{
	return buffer->format == SCANSTAGE_FORMAT_INDEXED8 ? palette_nearest(buffer->palette, 0)
	                                                   : pixel_from_color(0, buffer->format);
}

SPECIALISED void fill(enum scanstage_format format, void *row, int count, uint32_t pixel)
{
	for (int x = 0; x < count; x++)
		pixel_store(row, (size_t)x, format, pixel);
}

/* Columns `first` up to `end`, of a row that is stretched from `from_width` to `width`. */
SPECIALISED void stretch(enum scanstage_format format, void *to, int first, int end, int width,
                         const uint8_t *from, int from_width)
{
	if (width == from_width) {
		memcpy(to, from + (size_t)first * pixel_size(format),
		       (size_t)(end - first) * pixel_size(format));
		return;
	}
	/* Rounded up, the step is exact for all widths below 2^16. */
	uint64_t step = ((uint64_t)from_width << 32) / (uint64_t)width + 1;
	uint64_t at = step * (uint64_t)first;
	for (int x = 0; x < end - first; x++, at += step)
		pixel_store(to, (size_t)x, format, pixel_load(from, (size_t)(at >> 32), format));
}

void pixel_enlarge(const struct scanstage_buffer *to, int x, int y, int width, int height,
                   const struct scanstage_buffer *from)
{
	size_t size = pixel_size(to->format);
	uint8_t black[4 * STRIP], row[4 * STRIP];
	WITH_FORMAT(fill, to->format, black, MIN(to->width, STRIP), black_of(from));
	if (to->palette)
		*to->palette = *from->palette;

	for (int left = 0; left < to->width; left += STRIP) {
		int count = MIN(to->width - left, STRIP), built = -1;
		int first = MAX(left, x), end = MIN(left + count, x + width);
		memcpy(row, black, (size_t)count * size);
		for (int line = 0; line < to->height; line++) {
			bool is_inside = line >= y && line < y + height && first < end;
			int wanted = is_inside ? (line - y) * from->height / height : built;
			if (wanted != built) {
				WITH_FORMAT(stretch, to->format,
				            row + (size_t)(first - left) * size, first - x, end - x,
				            width, pixel_row(from, wanted), from->width);
			}
			built = wanted;
			memcpy(pixel_row(to, line) + (size_t)left * size, is_inside ? row : black,
			       (size_t)count * size);
		}
	}
}
