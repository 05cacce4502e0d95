#include "draw/order.h"

#include <stdbool.h>
#include <string.h>

#include "base/util.h"

static bool is_under(const struct draw_key *a, const struct draw_key *b)
{
	return a->layer != b->layer ? a->layer < b->layer : a->depth > b->depth;
}

/* A whole number in the same order as the key's layer, or else its depth. */
static uint64_t rank_of(const struct draw_key *key, bool by_layer)
{
	const uint64_t top_bit = UINT64_C(1) << 63;
	if (by_layer)
		return (uint64_t)key->layer ^ top_bit;
	double nearness = 0 - key->depth; /* never -0 */
	uint64_t bits;
	memcpy(&bits, &nearness, sizeof(bits));
	return bits & top_bit ? ~bits : bits | top_bit;
}

static void sort_by_byte(struct draw_key *to, const struct draw_key *from, size_t count,
                         bool by_layer, int shift)
{
	size_t starts[257] = { 0 };
	for (size_t i = 0; i < count; i++)
		starts[(rank_of(&from[i], by_layer) >> shift & 255) + 1]++;
	for (size_t i = 1; i < LENGTH(starts); i++)
		starts[i] += starts[i - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[rank_of(&from[i], by_layer) >> shift & 255]++] = from[i];
}

/* A radix sort, which skips the bytes that all keys share. */
void draw_keys_sort(struct draw_key *keys, size_t count, struct draw_key *space)
{
	size_t in_order = 1;
	while (in_order < count && !is_under(&keys[in_order], &keys[in_order - 1]))
		in_order++;
	if (in_order >= count)
		return;

	struct draw_key *from = keys, *to = space;
	for (int by_layer = 0; by_layer < 2; by_layer++) {
		uint64_t differing = 0;
		for (size_t i = 1; i < count; i++)
			differing |= rank_of(&from[i], by_layer) ^ rank_of(&from[0], by_layer);
		for (int shift = 0; shift < 64; shift += 8) {
			if ((differing >> shift & 255) == 0)
				continue;
			sort_by_byte(to, from, count, by_layer, shift);
			struct draw_key *sorted = to;
			to = from;
			from = sorted;
		}
	}
	if (from != keys)
		memcpy(keys, from, count * sizeof(*keys));
}
