#include "draw/region.h"

#include <limits.h>

static struct box box_union(struct box a, struct box b)
{
	return box_from_rect(rect_union(rect_from_box(a), rect_from_box(b)));
}

/* Above 0 if one box around both would be over a quarter larger than they are. */
static int waste_of_merging(struct box a, struct box b)
{
	return box_area(box_union(a, b)) - (box_area(a) + box_area(b)) / 4 * 5;
}

void region_add(struct region *region, struct box box)
{
	while (box_area(box) > 0) {
		int best = 0, least = INT_MAX;
		for (int i = 0; i < region->count; i++) {
			int waste = waste_of_merging(region->boxes[i], box);
			best = waste < least ? i : best;
			least = MIN(least, waste);
		}
		if (least > 0 && region->count < MAX_REGION_BOXES) {
			region->boxes[region->count++] = box;
			return;
		}
		box = box_union(region->boxes[best], box);
		region->boxes[best] = region->boxes[--region->count];
	}
}

void region_separate(struct region *region)
{
	struct box *boxes = region->boxes;
	for (int i = 0; i < region->count; i++) {
		for (int j = 0; j < i; j++) {
			if (box_area(box_intersect(boxes[i], boxes[j])) == 0)
				continue;
			boxes[j] = box_union(boxes[i], boxes[j]);
			boxes[i] = boxes[--region->count];
			region_separate(region);
			return;
		}
	}
}

int region_area(const struct region *region)
{
	int area = 0;
	for (int i = 0; i < region->count; i++)
		area += box_area(region->boxes[i]);
	return area;
}
