#include "tools/cli/record/quantiser.h"

#include <math.h>
#include <stdbool.h>

#include "base/array.h"
#include "pixel/palette.h"

/* An entry gives way only to a colour that does this many times more good. */
#define LOYALTY 3

struct total {
	uint64_t r, g, b, count;
};

/* The pixels of a frame whose colours agree in their first six bits. */
struct bin {
	struct total total;
	uint32_t color; /* their mean */
	float weight;
	int entry, distance;
};

struct quantiser {
	uint32_t bin_of_cell[1 << 18]; /* from 1 */
	ARRAY(struct bin) bins;
	struct scanstage_palette palette;
};

struct quantiser *quantiser_create(void)
{
	return xcalloc(1, sizeof(struct quantiser));
}

void quantiser_destroy(struct quantiser *quantiser)
{
	array_finish(&quantiser->bins);
	free(quantiser);
}

static uint32_t cell_of(uint32_t color)
{
	return (color >> 6 & 0x3f000) | (color >> 4 & 0xfc0) | (color >> 2 & 0x3f);
}

static void add_color(struct total *total, uint32_t color, uint64_t count)
{
	*total = (struct total){ total->r + count * (color >> 16),
		                 total->g + count * (color >> 8 & 0xff),
		                 total->b + count * (color & 0xff), total->count + count };
}

static uint32_t mean_of(struct total total)
{
	uint64_t half = total.count / 2;
	return (uint32_t)((total.r + half) / total.count << 16 |
	                  (total.g + half) / total.count << 8 | (total.b + half) / total.count);
}

static struct bin *find_bin(struct quantiser *quantiser, uint32_t color)
{
	uint32_t *number = &quantiser->bin_of_cell[cell_of(color)];
	if (!*number) {
		*array_push(&quantiser->bins) = (struct bin){ 0 };
		*number = (uint32_t)quantiser->bins.count;
	}
	return &quantiser->bins.items[*number - 1];
}

/* Squared, as palette_nearest has it. */
static int distance_between(uint32_t one, uint32_t other)
{
	int r = (int)(one >> 16) - (int)(other >> 16);
	int g = (int)(one >> 8 & 0xff) - (int)(other >> 8 & 0xff);
	int b = (int)(one & 0xff) - (int)(other & 0xff);
	return r * r + g * g + b * b;
}

static void assign(const struct scanstage_palette *palette, struct bin *bin)
{
	bin->entry = palette_nearest(palette, bin->color);
	bin->distance = palette->count ? distance_between(bin->color, palette->colors[bin->entry])
	                               : INT_MAX;
}

/* The entry that would be missed least, and by about how much. */
static int least_missed(const struct quantiser *quantiser, float *loss)
{
	float use[QUANTISER_COLORS] = { 0 };
	array_for_each(bin, &quantiser->bins)
		use[bin->entry] += bin->weight;
	int least = 0;
	*loss = INFINITY;
	for (int i = 0; i < QUANTISER_COLORS; i++) {
		if (use[i] >= *loss)
			continue;
		struct scanstage_palette others = quantiser->palette;
		struct bin entry = { .color = others.colors[i] };
		others.colors[i] = others.colors[--others.count];
		assign(&others, &entry);
		if (use[i] * (float)entry.distance < *loss) {
			*loss = use[i] * (float)entry.distance;
			least = i;
		}
	}
	return least;
}

/* Gives an entry to the colour that needs one most, if that is worth it. */
static bool improve(struct quantiser *quantiser)
{
	struct bin worst = { 0 };
	array_for_each(bin, &quantiser->bins)
		if (bin->weight * (float)bin->distance > worst.weight * (float)worst.distance)
			worst = *bin;
	float gain = 0, loss = 0;
	array_for_each(bin, &quantiser->bins)
		gain += bin->weight *
		        (float)MAX(bin->distance - distance_between(bin->color, worst.color), 0);
	struct scanstage_palette *palette = &quantiser->palette;
	int entry =
		palette->count < QUANTISER_COLORS ? palette->count : least_missed(quantiser, &loss);
	if (gain <= LOYALTY * loss)
		return false;

	palette->colors[entry] = worst.color;
	palette->count = MAX(palette->count, entry + 1);
	array_for_each(bin, &quantiser->bins) {
		int distance = distance_between(bin->color, worst.color);
		if (distance < bin->distance) {
			bin->entry = entry;
			bin->distance = distance;
		} else if (bin->entry == entry) {
			assign(palette, bin);
		}
	}
	return true;
}

/* Moves the new entries, which nobody has seen yet, to the middle of what they stand for. */
static void settle(struct quantiser *quantiser, const struct scanstage_palette *old)
{
	struct scanstage_palette *palette = &quantiser->palette;
	struct total totals[QUANTISER_COLORS] = { 0 };
	array_for_each(bin, &quantiser->bins)
		add_color(&totals[bin->entry], bin->color, bin->total.count);
	for (int i = 0; i < palette->count; i++)
		if (totals[i].count && palette->colors[i] != old->colors[i])
			palette->colors[i] = mean_of(totals[i]);
	array_for_each(bin, &quantiser->bins)
		assign(palette, bin);
}

void quantiser_reduce(struct quantiser *quantiser, uint32_t *pixels, const uint32_t *base,
                      size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (pixels[i] != base[i])
			add_color(&find_bin(quantiser, pixels[i])->total, pixels[i], 1);
	array_for_each(bin, &quantiser->bins) {
		/* Less than its area, or a sky would take every entry from the sprites. */
		bin->weight = powf((float)bin->total.count, 0.75F);
		bin->color = mean_of(bin->total);
		assign(&quantiser->palette, bin);
	}
	struct scanstage_palette old = quantiser->palette;
	for (int i = 0; i < 2 * QUANTISER_COLORS && improve(quantiser); i++)
		continue;
	for (int i = 0; i < 2; i++)
		settle(quantiser, &old);
	for (size_t i = 0; i < count; i++)
		if (pixels[i] != base[i])
			pixels[i] =
				quantiser->palette.colors[find_bin(quantiser, pixels[i])->entry];
	array_for_each(bin, &quantiser->bins)
		quantiser->bin_of_cell[cell_of(bin->color)] = 0;
	quantiser->bins.count = 0;
}
