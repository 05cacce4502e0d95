/*
 * Along each axis, measure in units that make a source pixel `stored size` long and a stored pixel
 * `full size` long. All overlaps are then whole numbers, and a source pixel meets at most two
 * stored ones.
 */
#include "asset/picture/shrinker.h"

#include <string.h>

#include "base/alloc.h"

#define FRACTION_BITS 24

struct shrinker {
	struct image *image;
	int width, height; /* of the source */
	size_t channels;   /* in a stored row */
	uint64_t *sums;    /* one source row, shrunk across and weighted by overlap */
	uint32_t *means;   /* a ring of stored rows that are still growing, in fixed point */
	int ring_size;
	int rows_written;
};

struct shrinker *shrinker_create(struct image *image, int width, int height, bool in_order)
{
	struct shrinker *shrinker = xcalloc(1, sizeof(*shrinker));
	shrinker->image = image;
	shrinker->width = width;
	shrinker->height = height;
	shrinker->channels = 4 * (size_t)image->stored_width;
	shrinker->ring_size = in_order ? MIN(2, image->stored_height) : image->stored_height;
	shrinker->sums = calloc(shrinker->channels, sizeof(uint64_t));
	shrinker->means =
		calloc(shrinker->channels * (size_t)shrinker->ring_size, sizeof(uint32_t));
	if (!shrinker->sums || !shrinker->means) {
		shrinker_destroy(shrinker);
		return NULL;
	}
	return shrinker;
}

void shrinker_destroy(struct shrinker *shrinker)
{
	if (!shrinker)
		return;
	free(shrinker->sums);
	free(shrinker->means);
	free(shrinker);
}

static void sum_across(struct shrinker *shrinker, const struct picture_row *row)
{
	uint32_t full = (uint32_t)shrinker->width;
	uint32_t stored = (uint32_t)shrinker->image->stored_width;
	uint32_t offset = (uint32_t)row->x * stored, stride = (uint32_t)row->step * stored;
	uint64_t *restrict sum = memset(shrinker->sums, 0, shrinker->channels * sizeof(uint64_t));
	const uint8_t *restrict pixel = row->pixels;

	for (int left = row->count; left > 0; left--, pixel += 4, offset += stride) {
		for (; offset >= full; offset -= full)
			sum += 4;
		uint32_t overlap = MIN(stored, full - offset);
		for (int channel = 0; channel < 4; channel++)
			sum[channel] += (uint64_t)overlap * pixel[channel];
		if (overlap == stored)
			continue;
		for (int channel = 0; channel < 4; channel++)
			sum[4 + channel] += (uint64_t)(stored - overlap) * pixel[channel];
	}
}

static uint32_t *means_of_row(const struct shrinker *shrinker, int y)
{
	return shrinker->means + (size_t)(y % shrinker->ring_size) * shrinker->channels;
}

static void add_to_means(struct shrinker *shrinker, int y, int64_t overlap)
{
	double weight = (double)(overlap << FRACTION_BITS) / shrinker->width / shrinker->height;
	uint32_t *means = means_of_row(shrinker, y);
	for (size_t i = 0; i < shrinker->channels; i++)
		means[i] += (uint32_t)((double)(int64_t)shrinker->sums[i] * weight);
}

static void write_rows_above(struct shrinker *shrinker, int end)
{
	size_t channels = shrinker->channels;
	for (; shrinker->rows_written < end; shrinker->rows_written++) {
		uint8_t *to = shrinker->image->pixels + (size_t)shrinker->rows_written * channels;
		uint32_t *means = means_of_row(shrinker, shrinker->rows_written);
		for (size_t i = 0; i < channels; i++)
			to[i] = (uint8_t)((means[i] + (1U << (FRACTION_BITS - 1))) >>
			                  FRACTION_BITS);
		memset(means, 0, channels * sizeof(*means));
	}
}

void shrinker_add_row(struct shrinker *shrinker, const struct picture_row *row)
{
	int64_t full = shrinker->height, stored = shrinker->image->stored_height;
	int y = (int)(row->y * stored / full);
	int64_t overlap = MIN(stored, full - row->y * stored % full);

	/* A ring that cannot hold every row gets them in order, so those above are complete. */
	if (shrinker->ring_size < stored)
		write_rows_above(shrinker, y);
	sum_across(shrinker, row);
	add_to_means(shrinker, y, overlap);
	if (overlap < stored)
		add_to_means(shrinker, y + 1, stored - overlap);
}

void shrinker_flush(struct shrinker *shrinker)
{
	write_rows_above(shrinker, shrinker->image->stored_height);
}
