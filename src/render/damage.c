#include "render/damage.h"

#include "draw/hash.h"
#include "draw/picture.h"
#include "render/quad.h"

#define MIN_TILE_SHIFT 4

void damage_finish(struct damage *damage)
{
	array_finish(&damage->bounds);
}

void damage_all(struct damage *damage)
{
	damage->version++;
	for (int i = 0; i < damage->columns * damage->rows; i++)
		damage->changed_in[i] = damage->version;
}

static void resize(struct damage *damage, int width, int height)
{
	damage->width = width;
	damage->height = height;
	damage->shift = MIN_TILE_SHIFT;
	while (MAX(width, height) > MAX_TILES_ACROSS << damage->shift)
		damage->shift++;
	damage->columns = howmany(width, 1 << damage->shift);
	damage->rows = howmany(height, 1 << damage->shift);
	damage_all(damage);
}

static void add_to_tiles(const struct damage *damage, uint64_t *hashes, struct box box,
                         uint64_t hash)
{
	int left = box.x >> damage->shift, right = (box.x + box.width - 1) >> damage->shift;
	int top = box.y >> damage->shift, bottom = (box.y + box.height - 1) >> damage->shift;
	for (int row = top; row <= bottom; row++)
		for (int i = row * damage->columns + left; i <= row * damage->columns + right; i++)
			hashes[i] = hash_word(hashes[i], hash);
}

static void add_view(struct damage *damage, uint64_t *hashes, const struct draw_list *list,
                     const struct draw_view *view)
{
	uint64_t view_hash = draw_view_hash(view);
	for (size_t i = 0; i < view->count; i++) {
		struct footprint print = quad_footprint(list, view, draw_view_quad(list, view, i));
		/* These decide what a mesh hides, even if the order stays. */
		if (list->meshes.count)
			print.hash = HASH(HASH(print.hash, list->keys.items[view->first + i].layer),
			                  draw_view_quad(list, view, i)->placement.origin.z);
		struct box box = box_intersect(print.box,
		                               (struct box){ 0, 0, damage->width, damage->height });
		damage->bounds.items[view->first + i] = box;
		if (box_area(box) > 0)
			add_to_tiles(damage, hashes, box, print.hash + view_hash);
	}
}

static void update(struct damage *damage, const struct draw_list *list,
                   const draw_view_array *views, int width, int height)
{
	if (width != damage->width || height != damage->height)
		resize(damage, width, height);
	int count = damage->columns * damage->rows;
	uint64_t hashes[LENGTH(damage->hashes)], background = HASH(0, list->background);
	for (int i = 0; i < count; i++)
		hashes[i] = background;
	array_reserve(&damage->bounds, list->keys.count);
	array_for_each(view, views)
		add_view(damage, hashes, list, view);

	uint64_t next = damage->version + 1;
	for (int i = 0; i < count; i++) {
		if (hashes[i] != damage->hashes[i])
			damage->version = damage->changed_in[i] = next;
		damage->hashes[i] = hashes[i];
	}
}

void damage_update(struct damage *damage, const struct draw_list *list)
{
	update(damage, list, &list->views, list->width, list->height);
}

void damage_update_screen(struct damage *screen, struct damage *canvas,
                          const struct draw_list *list, int width, int height)
{
	screen->version = canvas->version;
	update(screen, list, &list->screen_views, width, height);
	canvas->version = screen->version;
}

struct region damage_since(const struct damage *damage, uint64_t version)
{
	struct region region = { 0 };
	struct box canvas = { 0, 0, damage->width, damage->height };
	int side = 1 << damage->shift;
	for (int row = 0; row < damage->rows; row++) {
		const uint64_t *changed_in = damage->changed_in + (size_t)row * damage->columns;
		for (int first = 0, end; first < damage->columns; first = end + 1) {
			for (end = first; end < damage->columns && changed_in[end] > version;)
				end++;
			struct box run = { first * side, row * side, (end - first) * side, side };
			region_add(&region, box_intersect(run, canvas));
		}
	}
	/* A tiling GPU loads what it does not clear, and each box is another walk over the list. */
	return region_area(&region) > box_area(canvas) / 2 ? REGION_OF(canvas) : region;
}
