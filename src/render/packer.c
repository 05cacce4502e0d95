#include "render/packer.h"

void packer_reset(struct packer *packer, int width, int height)
{
	packer->width = width;
	packer->height = height;
	packer->shelves.count = 0;
}

void packer_finish(struct packer *packer)
{
	array_finish(&packer->shelves);
}

int packer_free_height(const struct packer *packer)
{
	if (packer->shelves.count == 0)
		return packer->height;
	const struct box *last = &packer->shelves.items[packer->shelves.count - 1];
	return packer->height - last->y - last->height;
}

bool packer_place(struct packer *packer, struct box *box)
{
	struct box *best = NULL;
	int top = packer->height - packer_free_height(packer);
	array_for_each(shelf, &packer->shelves) {
		if (shelf->width >= box->width && shelf->height >= box->height &&
		    (!best || shelf->height < best->height))
			best = shelf;
	}

	bool has_room = box->width <= packer->width && top + box->height <= packer->height;
	if (has_room && (!best || best->height > box->height * 3 / 2)) {
		best = array_push(&packer->shelves);
		*best = (struct box){ 0, top, packer->width, box->height };
	}
	if (!best)
		return false;

	box->x = best->x;
	box->y = best->y;
	best->x += box->width;
	best->width -= box->width;
	return true;
}
