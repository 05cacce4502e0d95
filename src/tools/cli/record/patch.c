#include "tools/cli/record/patch.h"

#include <string.h>

#include "base/alloc.h"

#define NO_COLOR UINT32_MAX
#define SLOT_BITS 11

/* Up to 256 colours, in the order they came, with a hash table to find them by. */
struct color_set {
	uint32_t colors[256];
	int count;
	uint16_t slots[1 << SLOT_BITS]; /* an index, from 1 */
};

static uint16_t *find_slot(struct color_set *set, uint32_t color)
{
	size_t at = color * UINT32_C(2654435761) >> (32 - SLOT_BITS);
	while (set->slots[at] && set->colors[set->slots[at] - 1] != color)
		at = (at + 1) % LENGTH(set->slots);
	return &set->slots[at];
}

static bool add_color(struct color_set *set, uint32_t color, int limit)
{
	uint16_t *slot = find_slot(set, color);
	if (!*slot && set->count < limit) {
		set->colors[set->count++] = color;
		*slot = (uint16_t)set->count;
	}
	return *slot;
}

/* Gathers the colours of `pixels` where they differ from `base`, unless there are too many. */
static bool gather(struct color_set *set, const uint32_t *pixels, const uint32_t *base, size_t area,
                   int limit)
{
	*set = (struct color_set){ 0 };
	for (size_t i = 0; i < area; i++)
		if ((!base || pixels[i] != base[i]) && !add_color(set, pixels[i], limit))
			return false;
	return true;
}

static size_t area_of(const struct patcher *patcher)
{
	return (size_t)patcher->width * (size_t)patcher->height;
}

static uint32_t *create_blank(size_t area)
{
	uint32_t *pixels = xreallocarray(NULL, area, sizeof(*pixels));
	for (size_t i = 0; i < area; i++)
		pixels[i] = NO_COLOR;
	return pixels;
}

void patcher_init(struct patcher *patcher, int width, int height)
{
	size_t area = (size_t)width * (size_t)height;
	*patcher = (struct patcher){
		.width = width,
		.height = height,
		.source = create_blank(area),
		.shown = create_blank(area),
		.wanted = create_blank(area),
		.quantiser = quantiser_create(),
		.patch = { .sparse = xcalloc(area, 1), .dense = xcalloc(area, 1) },
	};
}

void patcher_finish(struct patcher *patcher)
{
	free(patcher->source);
	free(patcher->shown);
	free(patcher->wanted);
	quantiser_destroy(patcher->quantiser);
	free(patcher->patch.sparse);
	free(patcher->patch.dense);
}

bool patcher_has_seen(const struct patcher *patcher, const struct shot *shot)
{
	return memcmp(patcher->source, shot->pixels, area_of(patcher) * sizeof(uint32_t)) == 0;
}

/* A pixel that has not changed keeps the colour it was given, whatever becomes of the palette. */
static void approximate(struct patcher *patcher, const uint32_t *pixels)
{
	size_t area = area_of(patcher);
	struct color_set changed;
	bool are_few = gather(&changed, pixels, patcher->source, area, QUANTISER_COLORS);
	if (!are_few) {
		for (size_t i = 0; i < area; i++)
			if (pixels[i] != patcher->source[i])
				quantiser_count(patcher->quantiser, pixels[i]);
		quantiser_fit(patcher->quantiser);
	}
	for (size_t i = 0; i < area; i++) {
		if (pixels[i] == patcher->source[i])
			patcher->wanted[i] = patcher->shown[i];
		else
			patcher->wanted[i] =
				are_few ? pixels[i] : quantiser_map(patcher->quantiser, pixels[i]);
	}
}

static void find_bounds(struct patcher *patcher)
{
	int left = patcher->width, top = patcher->height, right = -1, bottom = -1;
	size_t i = 0;
	for (int y = 0; y < patcher->height; y++) {
		for (int x = 0; x < patcher->width; x++, i++) {
			if (patcher->wanted[i] == patcher->shown[i])
				continue;
			left = MIN(left, x);
			right = MAX(right, x);
			top = MIN(top, y);
			bottom = y;
		}
	}
	if (right < 0) /* a frame has at least one pixel */
		left = right = top = bottom = 0;
	struct patch *patch = &patcher->patch;
	patch->x = left;
	patch->y = top;
	patch->width = right + 1 - left;
	patch->height = bottom + 1 - top;
}

static void spell(struct patcher *patcher, struct color_set *set)
{
	struct patch *patch = &patcher->patch;
	memcpy(patch->colors, set->colors, sizeof(patch->colors));
	patch->transparent = set->count < 256 ? set->count : -1;
	patch->color_count = MIN(set->count + 1, 256);
	size_t to = 0;
	for (int y = patch->y; y < patch->y + patch->height; y++) {
		size_t from = (size_t)y * (size_t)patcher->width + (size_t)patch->x;
		for (int x = 0; x < patch->width; x++, from++, to++) {
			uint32_t color = patcher->wanted[from];
			int index = *find_slot(set, color) - 1;
			bool can_stay = color == patcher->shown[from] && patch->transparent >= 0;
			patch->dense[to] = (uint8_t)(index < 0 ? patch->transparent : index);
			patch->sparse[to] = (uint8_t)(can_stay ? patch->transparent : index);
			patcher->shown[from] = color;
		}
	}
}

void patcher_take(struct patcher *patcher, const struct shot *shot)
{
	size_t area = area_of(patcher), size = area * sizeof(uint32_t);
	struct color_set set;
	if (gather(&set, shot->pixels, patcher->shown, area, 255) ||
	    gather(&set, shot->pixels, NULL, area, 256)) {
		memcpy(patcher->wanted, shot->pixels, size);
	} else {
		approximate(patcher, shot->pixels);
		gather(&set, patcher->wanted, patcher->shown, area, QUANTISER_COLORS);
	}
	memcpy(patcher->source, shot->pixels, size);
	find_bounds(patcher);
	spell(patcher, &set);
}
