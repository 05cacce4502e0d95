#include "render/pool.h"

#include "draw/list.h"

#define MIN_PAGE_SIZE 128
#define MAX_IDLE_FRAMES 120
#define FEW_PAGES 12

static size_t texels_of(const struct pool_page *page)
{
	return (size_t)page->texture.width * (size_t)page->texture.height;
}

static void destroy_page(struct pool *pool, struct pool_page *page)
{
	pool->texels -= texels_of(page);
	pool->page_count--;
	texture_finish(&page->texture);
	packer_finish(&page->packer);
	list_remove(&page->link);
	free(page);
}

static struct pool_page *create_page(struct pool *pool)
{
	struct pool_page *page = xcalloc(1, sizeof(*page));
	page->needed_until = page->touched_in = -1;
	list_append(&pool->pages, &page->link);
	pool->page_count++;
	return page;
}

static void wipe(struct pool *pool, struct pool_page *page)
{
	packer_reset(&page->packer, page->texture.width, page->texture.height);
	page->generation = ++pool->last_generation;
	page->used_area = page->kept_area = 0;
}

void pool_init(struct pool *pool)
{
	*pool = (struct pool){ 0 };
	list_init(&pool->pages);
}

void pool_shed(struct pool *pool)
{
	list_for_each_safe(struct pool_page, page, &pool->pages, link)
		destroy_page(pool, page);
}

void pool_finish(struct pool *pool)
{
	pool_shed(pool);
	packer_finish(&pool->scratch);
}

void pool_forget(struct pool *pool)
{
	list_for_each(struct pool_page, page, &pool->pages, link)
		wipe(pool, page);
}

bool pool_is_tight(const struct pool *pool)
{
	return pool->texels > PICTURE_BUDGET / 2;
}

void pool_begin_frame(struct pool *pool)
{
	bool crowded = pool->page_count > FEW_PAGES || pool_is_tight(pool);
	list_for_each_safe(struct pool_page, page, &pool->pages, link) {
		page->idle_frames = page->needed_until < 0 ? page->idle_frames + 1 : 0;
		if (page->idle_frames > (pool->texels > PICTURE_BUDGET ? 0 : MAX_IDLE_FRAMES)) {
			destroy_page(pool, page);
			continue;
		}
		if (crowded && page->kept_area < page->used_area / 4)
			wipe(pool, page);
		page->kept_area = 0;
		page->needed_until = page->touched_in = -1;
	}
}

struct pool_page *pool_find(const struct pool *pool, uint64_t generation)
{
	list_for_each(struct pool_page, page, &pool->pages, link)
		if (page->generation == generation)
			return page;
	return NULL;
}

static size_t count_fitting(struct pool *pool, int width, int height, const struct box *boxes,
                            size_t count)
{
	packer_reset(&pool->scratch, width, height);
	for (size_t i = 0; i < count; i++) {
		struct box box = boxes[i];
		if (!packer_place(&pool->scratch, &box))
			return i;
	}
	return count;
}

/* Sizes go up in steps, so that a page lasts while what is drawn on it changes a little. */
static struct box size_for(struct pool *pool, const struct box *boxes, size_t count)
{
	struct box size = { 0, 0, MIN_PAGE_SIZE, MIN_PAGE_SIZE };
	for (size_t i = 0; i < count; i++) {
		size.width = MAX(size.width, roundup(boxes[i].width, MIN_PAGE_SIZE));
		size.height = MAX(size.height, roundup(boxes[i].height, MIN_PAGE_SIZE));
	}
	while (count_fitting(pool, size.width, size.height, boxes, count) < count) {
		int *shorter = size.width <= size.height ? &size.width : &size.height;
		*shorter += MIN_PAGE_SIZE;
	}
	return size;
}

static bool is_large_enough(const struct pool_page *page, struct box size)
{
	return page->texture.width >= size.width && page->texture.height >= size.height;
}

/* Of the pages that nothing more wants, the smallest that will do, or else one to enlarge. */
static struct pool_page *find_free(struct pool *pool, int round, struct box size)
{
	struct pool_page *best = NULL;
	list_for_each(struct pool_page, page, &pool->pages, link) {
		bool is_wasteful =
			pool_is_tight(pool) && texels_of(page) > 2 * (size_t)box_area(size);
		if (page->needed_until >= round || page->kept_area > 0 || is_wasteful)
			continue;
		if (!best || (is_large_enough(page, size) &&
		              (!is_large_enough(best, size) || texels_of(page) < texels_of(best))))
			best = page;
	}
	return best;
}

static struct pool_page *find_room(struct pool *pool, int round, const struct box *boxes,
                                   size_t count)
{
	list_for_each(struct pool_page, page, &pool->pages, link)
		if (page->touched_in != round &&
		    count_fitting(pool, page->texture.width, packer_free_height(&page->packer),
		                  boxes, count) == count)
			return page;
	return NULL;
}

/* Frees pages that this frame has done with, until `texels` more are within the budget. */
static void make_room(struct pool *pool, int round, size_t texels)
{
	list_for_each_safe(struct pool_page, page, &pool->pages, link)
		if (pool->texels + texels > PICTURE_BUDGET && page->needed_until < round)
			destroy_page(pool, page);
}

struct pool_page *pool_take(struct pool *pool, int round, const struct box *boxes, size_t count)
{
	count = count_fitting(pool, MAX_TEXTURE_SIZE, MAX_TEXTURE_SIZE, boxes, count);
	struct box size = size_for(pool, boxes, count);
	struct pool_page *page = find_free(pool, round, size);
	if (!page && !pool_is_tight(pool) && (page = find_room(pool, round, boxes, count)))
		return page;
	if (!page)
		page = create_page(pool);

	if (!is_large_enough(page, size)) {
		page->needed_until = round;
		pool->texels -= texels_of(page);
		make_room(pool, round, (size_t)box_area(size));
		texture_finish(&page->texture);
		if (texture_is_affordable(size.width, size.height))
			texture_resize(&page->texture, size.width, size.height);
		if (!texture_make_target(&page->texture)) {
			destroy_page(pool, page);
			return NULL;
		}
		pool->texels += texels_of(page);
	}
	wipe(pool, page);
	return page;
}
