#include "tools/cli/record/quantiser.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "base/array.h"

#define CELL_COUNT (1 << 18)
/* An entry gives way only to a colour that does this many times more good. */
#define LOYALTY 3
#define SETTLING_ROUNDS 2

struct rgb {
	int r, g, b;
};

struct total {
	uint64_t r, g, b, count;
};

/* The pixels of a frame whose colours agree in their first six bits. */
struct bin {
	uint32_t cell;
	struct total total;
	struct rgb color;
	float weight;
	int entry, distance;
};

struct quantiser {
	uint32_t bin_of_cell[CELL_COUNT]; /* from 1 */
	ARRAY(struct bin) bins;
	bool is_fitted;
	struct rgb entries[QUANTISER_COLORS];
	bool is_new[QUANTISER_COLORS];
	int entry_count;
};

struct quantiser *quantiser_create(void)
{
	return xcalloc(1, sizeof(struct quantiser));
}

void quantiser_destroy(struct quantiser *quantiser)
{
	if (quantiser)
		array_finish(&quantiser->bins);
	free(quantiser);
}

static uint32_t cell_of(uint32_t color)
{
	return (color >> 6 & 0x3f000) | (color >> 4 & 0xfc0) | (color >> 2 & 0x3f);
}

static void add_total(struct total *sum, struct total more)
{
	*sum = (struct total){ sum->r + more.r, sum->g + more.g, sum->b + more.b,
		               sum->count + more.count };
}

static struct rgb mean_of(struct total total)
{
	uint64_t half = total.count / 2;
	return (struct rgb){ (int)((total.r + half) / total.count),
		             (int)((total.g + half) / total.count),
		             (int)((total.b + half) / total.count) };
}

void quantiser_count(struct quantiser *quantiser, uint32_t color)
{
	if (quantiser->is_fitted) {
		while (quantiser->bins.count > 0)
			quantiser
				->bin_of_cell[quantiser->bins.items[--quantiser->bins.count].cell] =
				0;
		quantiser->is_fitted = false;
	}
	uint32_t *number = &quantiser->bin_of_cell[cell_of(color)];
	if (!*number) {
		*array_push(&quantiser->bins) = (struct bin){ .cell = cell_of(color) };
		*number = (uint32_t)quantiser->bins.count;
	}
	add_total(&quantiser->bins.items[*number - 1].total,
	          (struct total){ color >> 16, color >> 8 & 0xff, color & 0xff, 1 });
}

/* Squared, and roughly as the eye weighs the channels. */
static int distance_between(struct rgb one, struct rgb other)
{
	int r = one.r - other.r, g = one.g - other.g, b = one.b - other.b;
	return 3 * r * r + 4 * g * g + 2 * b * b;
}

/* The distance from `color` to the nearest entry other than `except`. */
static int find_nearest(const struct quantiser *quantiser, struct rgb color, int except, int *entry)
{
	int least = INT_MAX;
	for (int i = 0; i < quantiser->entry_count; i++) {
		int distance = distance_between(color, quantiser->entries[i]);
		if (distance < least && i != except) {
			least = distance;
			*entry = i;
		}
	}
	return least;
}

static void assign(const struct quantiser *quantiser, struct bin *bin)
{
	bin->distance = find_nearest(quantiser, bin->color, -1, &bin->entry);
}

static void set_entry(struct quantiser *quantiser, int entry, struct rgb color)
{
	quantiser->entries[entry] = color;
	quantiser->is_new[entry] = true;
	array_for_each(bin, &quantiser->bins) {
		int distance = distance_between(bin->color, color);
		if (distance < bin->distance) {
			bin->entry = entry;
			bin->distance = distance;
		} else if (bin->entry == entry) {
			assign(quantiser, bin);
		}
	}
}

/* NULL if every colour is exact. */
static const struct bin *worst_served(const struct quantiser *quantiser)
{
	const struct bin *worst = NULL;
	float most = 0;
	array_for_each(bin, &quantiser->bins) {
		if (bin->weight * (float)bin->distance > most) {
			most = bin->weight * (float)bin->distance;
			worst = bin;
		}
	}
	return worst;
}

static float gain_from(const struct quantiser *quantiser, struct rgb color)
{
	float gain = 0;
	array_for_each(bin, &quantiser->bins)
		gain += bin->weight *
		        (float)MAX(bin->distance - distance_between(bin->color, color), 0);
	return gain;
}

/* The entry that would be missed least, and by about how much. */
static int least_missed(const struct quantiser *quantiser, float *loss)
{
	float use[QUANTISER_COLORS] = { 0 };
	array_for_each(bin, &quantiser->bins)
		use[bin->entry] += bin->weight;
	int least = 0, neighbour;
	*loss = INFINITY;
	for (int i = 0; *loss > 0 && i < quantiser->entry_count; i++) {
		float its_loss = use[i] * (float)find_nearest(quantiser, quantiser->entries[i], i,
		                                              &neighbour);
		if (its_loss < *loss) {
			*loss = its_loss;
			least = i;
		}
	}
	return least;
}

static bool improve(struct quantiser *quantiser)
{
	const struct bin *worst = worst_served(quantiser);
	if (!worst)
		return false;
	float loss = 0;
	int entry = quantiser->entry_count < QUANTISER_COLORS ? quantiser->entry_count++
	                                                      : least_missed(quantiser, &loss);
	if (loss > 0 && gain_from(quantiser, worst->color) < LOYALTY * loss)
		return false;
	set_entry(quantiser, entry, worst->color);
	return true;
}

/* Moves the new entries, which nobody has seen yet, to the middle of what they stand for. */
static void settle(struct quantiser *quantiser)
{
	struct total totals[QUANTISER_COLORS] = { 0 };
	array_for_each(bin, &quantiser->bins)
		add_total(&totals[bin->entry], bin->total);
	for (int i = 0; i < quantiser->entry_count; i++)
		if (quantiser->is_new[i] && totals[i].count > 0)
			set_entry(quantiser, i, mean_of(totals[i]));
}

void quantiser_fit(struct quantiser *quantiser)
{
	array_for_each(bin, &quantiser->bins) {
		bin->color = mean_of(bin->total);
		/* Less than its area, or a sky would take every entry from the sprites. */
		bin->weight = powf((float)bin->total.count, 0.75F);
		assign(quantiser, bin);
	}
	memset(quantiser->is_new, 0, sizeof(quantiser->is_new));
	for (int i = 0; i < 2 * QUANTISER_COLORS && improve(quantiser); i++)
		continue;
	for (int i = 0; i < SETTLING_ROUNDS; i++)
		settle(quantiser);
	quantiser->is_fitted = true;
}

uint32_t quantiser_map(const struct quantiser *quantiser, uint32_t color)
{
	const struct bin *bin = &quantiser->bins.items[quantiser->bin_of_cell[cell_of(color)] - 1];
	struct rgb entry = quantiser->entries[bin->entry];
	return (uint32_t)(entry.r << 16 | entry.g << 8 | entry.b);
}
