#include "draw/palette_row.h"

#include <string.h>

#include "base/alloc.h"

struct palette_row {
	struct attachment on_own, on_swap; /* each is owned by the other palette */
	struct image *image;
};

static void destroy(struct palette_row *row)
{
	list_remove(&row->on_own.link);
	list_remove(&row->on_swap.link);
	resource_unref(&row->image->resource);
	free(row);
}

static void own_gone(struct attachment *attachment)
{
	destroy(CONTAINER_OF(attachment, struct palette_row, on_own));
}

static void swap_gone(struct attachment *attachment)
{
	destroy(CONTAINER_OF(attachment, struct palette_row, on_swap));
}

static struct image *merge(const struct palette *own, const struct palette *swap)
{
	struct image *image = image_create(MAX_PALETTE_COLORS, 1);
	if (!image)
		abort(); /* as xcalloc would */
	for (int i = 0; i < MAX_PALETTE_COLORS; i++) {
		struct color color = palette_color(swap && i < swap->count ? swap : own, i);
		color.a = palette_color(own, i).a;
		memcpy(image->pixels + (size_t)i * sizeof(color), &color, sizeof(color));
	}
	return image;
}

/* Many sprites may each have a swap of their own for one picture, so that list is the longer. */
static struct palette_row *find(const struct palette *own, const struct palette *swap)
{
	struct attachment *known = swap ? attachment_find(&swap->attachments, own)
	                                : attachment_find(&own->attachments, NULL);
	if (!known)
		return NULL;
	return swap ? CONTAINER_OF(known, struct palette_row, on_swap)
	            : CONTAINER_OF(known, struct palette_row, on_own);
}

struct image *palette_row_get(struct palette *own, struct palette *swap)
{
	struct palette_row *row = find(own, swap);
	if (row)
		return row->image;

	row = xcalloc(1, sizeof(*row));
	row->on_own = (struct attachment){ .owner = swap, .destroy = own_gone };
	row->on_swap = (struct attachment){ .owner = own, .destroy = swap_gone };
	row->image = merge(own, swap);
	list_append(&own->attachments, &row->on_own.link);
	list_init(&row->on_swap.link);
	if (swap)
		list_append(&swap->attachments, &row->on_swap.link);
	return row->image;
}
