#include "draw/list.h"

#include <string.h>

void draw_list_reset(struct draw_list *list, int width, int height, struct color background)
{
	list->width = width;
	list->height = height;
	list->background = background;
	list->quads.count = list->keys.count = list->views.count = list->pictures.count = 0;
	list->drawn = list->culled = 0;
}

void draw_list_finish(struct draw_list *list)
{
	array_finish(&list->quads);
	array_finish(&list->keys);
	array_finish(&list->open_keys);
	array_finish(&list->pictures);
	array_finish(&list->sort_space);
	array_finish(&list->views);
}

size_t draw_list_begin_view(const struct draw_list *list)
{
	return list->open_keys.count;
}

void draw_list_add(struct draw_list *list, const struct draw_quad *quad, int64_t layer,
                   double depth)
{
	*array_push(&list->open_keys) = (struct draw_key){ layer, depth, list->quads.count };
	*array_push(&list->quads) = *quad;
}

static bool is_under(const struct draw_key *a, const struct draw_key *b)
{
	return a->layer != b->layer ? a->layer < b->layer : a->depth > b->depth;
}

/* A merge sort: stable, linear on keys that are in order, and unlike qsort it never allocates. */
static void sort_keys(struct draw_key *keys, size_t count, struct draw_key *space)
{
	size_t half = count / 2;
	if (half == 0)
		return;
	sort_keys(keys, half, space);
	sort_keys(keys + half, count - half, space);
	if (!is_under(&keys[half], &keys[half - 1]))
		return;

	memcpy(space, keys, half * sizeof(*keys));
	for (size_t left = 0, right = half, next = 0; left < half; next++)
		keys[next] = right < count && is_under(&keys[right], &space[left]) ? keys[right++]
		                                                                   : space[left++];
}

struct draw_view draw_list_end_view(struct draw_list *list, size_t start,
                                    const struct clip_volume *volume)
{
	size_t count = list->open_keys.count - start;
	struct draw_view view = { .volume = *volume, .first = list->keys.count, .count = count };
	if (count == 0)
		return view;

	array_reserve(&list->sort_space, count / 2);
	sort_keys(list->open_keys.items + start, count, list->sort_space.items);
	array_reserve(&list->keys, view.first + count);
	memcpy(list->keys.items + view.first, list->open_keys.items + start,
	       count * sizeof(struct draw_key));
	list->keys.count += count;
	list->open_keys.count = start;
	return view;
}

void draw_list_show(struct draw_list *list, struct draw_view view)
{
	*array_push(&list->views) = view;
}

size_t draw_list_add_picture(struct draw_list *list, const struct draw_picture *picture)
{
	*array_push(&list->pictures) = *picture;
	return list->pictures.count - 1;
}
