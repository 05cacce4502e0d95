#include "draw/color_table.h"

#include <string.h>

#include "base/alloc.h"

struct color_table {
	struct attachment on_own, on_swap; /* each is owned by the other palette */
	struct image *image;
};

static void destroy(struct color_table *table)
{
	list_remove(&table->on_own.link);
	list_remove(&table->on_swap.link);
	resource_unref(&table->image->resource);
	free(table);
}

static void own_gone(struct attachment *attachment)
{
	destroy(CONTAINER_OF(attachment, struct color_table, on_own));
}

static void swap_gone(struct attachment *attachment)
{
	destroy(CONTAINER_OF(attachment, struct color_table, on_swap));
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
static struct color_table *find(const struct palette *own, const struct palette *swap)
{
	struct attachment *known = swap ? attachment_find(&swap->attachments, own)
	                                : attachment_find(&own->attachments, NULL);
	if (!known)
		return NULL;
	return swap ? CONTAINER_OF(known, struct color_table, on_swap)
	            : CONTAINER_OF(known, struct color_table, on_own);
}

struct image *color_table_get(struct palette *own, struct palette *swap)
{
	struct color_table *table = find(own, swap);
	if (table)
		return table->image;

	table = xcalloc(1, sizeof(*table));
	table->on_own = (struct attachment){ .owner = swap, .destroy = own_gone };
	table->on_swap = (struct attachment){ .owner = own, .destroy = swap_gone };
	table->image = merge(own, swap);
	list_append(&own->attachments, &table->on_own.link);
	list_init(&table->on_swap.link);
	if (swap)
		list_append(&swap->attachments, &table->on_swap.link);
	return table->image;
}
