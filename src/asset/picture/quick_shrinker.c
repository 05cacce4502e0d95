#include "asset/picture/quick_shrinker.h"

#include <string.h>

#include "base/alloc.h"

/* Along each axis, a stored pixel meets up to three of the source. Their weights sum to ONE. */
#define TAPS 3
#define ONE 256
/* Pixels are taken so many at a time, since the compiler vectorises loops of a fixed length. */
#define BLOCK 16

struct taps {
	uint16_t first, weights[TAPS];
};

/* Each pixel is also one word, in which a multiplication weighs all four channels. */
union block {
	uint16_t channels[4 * BLOCK];
	uint64_t pixels[BLOCK];
};

struct quick_shrinker {
	struct image *image;
	int height;          /* of the source */
	size_t blocks;       /* in one of its rows */
	uint8_t *rows[TAPS]; /* the latest, by their number's remainder */
	union block *mixed;  /* those as one */
	struct taps *columns;
	int rows_written;
};

static struct taps taps_at(int index, int64_t stored, int64_t full)
{
	int64_t start = index * full, first = start / stored, given = 0;
	struct taps taps = { .first = (uint16_t)first };
	for (int i = 0; i < TAPS; i++) {
		int64_t covered = MIN((first + i + 1) * stored - start, full);
		taps.weights[i] = (uint16_t)((covered * ONE + full / 2) / full - given);
		given += taps.weights[i];
	}
	return taps;
}

struct quick_shrinker *quick_shrinker_create(struct image *image, int width, int height)
{
	struct quick_shrinker *shrinker = xcalloc(1, sizeof(*shrinker));
	shrinker->image = image;
	shrinker->height = height;
	shrinker->blocks = (size_t)howmany(width + TAPS, BLOCK);
	for (int i = 0; i < TAPS; i++)
		shrinker->rows[i] = xcalloc(shrinker->blocks * BLOCK, 4);
	shrinker->mixed = xcalloc(shrinker->blocks, sizeof(union block));
	shrinker->columns = xcalloc((size_t)image->stored_width + BLOCK, sizeof(struct taps));
	for (int x = 0; x < image->stored_width; x++)
		shrinker->columns[x] = taps_at(x, image->stored_width, width);
	return shrinker;
}

void quick_shrinker_destroy(struct quick_shrinker *shrinker)
{
	if (!shrinker)
		return;
	for (int i = 0; i < TAPS; i++)
		free(shrinker->rows[i]);
	free(shrinker->mixed);
	free(shrinker->columns);
	free(shrinker);
}

static void mix_down(union block *to, uint8_t *const *rows, size_t offset, struct taps taps)
{
	const uint8_t *a = rows[taps.first % TAPS] + offset,
		      *b = rows[(taps.first + 1) % TAPS] + offset,
		      *c = rows[(taps.first + 2) % TAPS] + offset;
	union block block;
	for (size_t i = 0; i < LENGTH(block.channels); i++) {
		uint16_t sum = (uint16_t)(a[i] * taps.weights[0] + b[i] * taps.weights[1] +
		                          c[i] * taps.weights[2] + ONE / 2);
		block.channels[i] = sum / ONE;
	}
	*to = block;
}

static void mix_across(uint8_t *to, const uint64_t *from, const struct taps *taps, size_t count)
{
	union block block;
	uint8_t bytes[4 * BLOCK];
#pragma GCC unroll 4
	for (size_t i = 0; i < BLOCK; i++, taps++) {
		const uint64_t *pixel = from + taps->first;
		block.pixels[i] = pixel[0] * taps->weights[0] + pixel[1] * taps->weights[1] +
		                  pixel[2] * taps->weights[2];
	}
	for (size_t i = 0; i < LENGTH(bytes); i++)
		bytes[i] = (uint8_t)((uint16_t)(block.channels[i] + ONE / 2) / ONE);
	if (count >= BLOCK)
		memcpy(to, bytes, sizeof(bytes));
	else
		memcpy(to, bytes, 4 * count);
}

uint8_t *quick_shrinker_lend_row(struct quick_shrinker *shrinker, int y)
{
	return shrinker->rows[y % TAPS];
}

void quick_shrinker_add_row(struct quick_shrinker *shrinker, int y)
{
	struct image *image = shrinker->image;
	size_t width = (size_t)image->stored_width;
	for (; shrinker->rows_written < image->stored_height; shrinker->rows_written++) {
		struct taps taps =
			taps_at(shrinker->rows_written, image->stored_height, shrinker->height);
		if (y < MIN(taps.first + TAPS, shrinker->height) - 1)
			return;
		for (size_t i = 0; i < shrinker->blocks; i++)
			mix_down(&shrinker->mixed[i], shrinker->rows, i * 4 * BLOCK, taps);
		uint8_t *to = image->pixels + 4 * width * (size_t)shrinker->rows_written;
		for (size_t x = 0; x < width; x += BLOCK)
			mix_across(to + 4 * x, (const uint64_t *)shrinker->mixed,
			           shrinker->columns + x, width - x);
	}
}
