#include "frame/mask.h"

#include "base/alloc.h"
#include "base/util.h"
#include "pixel/format.h"

/* Where one row or column of the mask samples the image: between two offsets into its greys. */
struct tap {
	size_t near, far;
	unsigned weight; /* of `far`, out of 256 */
};

/* One of the image's two axes. */
struct axis {
	int length;
	size_t step;
};

static struct tap *make_taps(int count, struct axis axis, bool backwards)
{
	struct tap *taps = xcalloc((size_t)count, sizeof(*taps));
	for (int i = 0; i < count; i++) {
		int64_t center = (2 * (int64_t)i + 1) * axis.length * 128 / count - 128;
		int64_t at = CLAMP(center, 0, (int64_t)(axis.length - 1) * 256);
		taps[backwards ? count - 1 - i : i] = (struct tap){
			.near = (size_t)(at / 256) * axis.step,
			.far = (size_t)((at + 255) / 256) * axis.step,
			.weight = (unsigned)(at % 256),
		};
	}
	return taps;
}

static unsigned sample(const uint8_t *line, struct tap tap)
{
	return line[tap.near] * (256 - tap.weight) + line[tap.far] * tap.weight;
}

void mask_fill(const struct scanstage_buffer *mask, const struct image *image, int quarter_turns)
{
	size_t area = (size_t)image->stored_width * (size_t)image->stored_height;
	uint8_t *greys = xcalloc(area, 1);
	pixel_from_rgba_row(greys, SCANSTAGE_FORMAT_GREY8, image->pixels, area);

	struct axis across = { image->stored_width, 1 };
	struct axis down = { image->stored_height, (size_t)image->stored_width };
	bool is_on_its_side = quarter_turns % 2;
	struct tap *columns = make_taps(mask->width, is_on_its_side ? down : across,
	                                quarter_turns == 1 || quarter_turns == 2);
	struct tap *rows =
		make_taps(mask->height, is_on_its_side ? across : down, quarter_turns >= 2);

	for (int y = 0; y < mask->height; y++) {
		struct tap row = rows[y];
		uint8_t *to = pixel_row(mask, y);
		for (int x = 0; x < mask->width; x++) {
			unsigned sum = sample(greys + row.near, columns[x]) * (256 - row.weight) +
			               sample(greys + row.far, columns[x]) * row.weight;
			to[x] = (uint8_t)((sum + 32768) >> 16);
		}
	}
	free(rows);
	free(columns);
	free(greys);
}
