#ifndef RENDER_POOL_H
#define RENDER_POOL_H

#include "base/list.h"
#include "render/packer.h"
#include "render/texture.h"

/* Pages that off-screen pictures share. A frame draws on them in rounds, counted from 0. */
struct pool {
	struct list pages;
	struct packer scratch;
	size_t texels;
	unsigned page_count;
	uint64_t last_generation;
};

struct pool_page {
	struct list link;
	struct texture texture;
	struct packer packer;
	uint64_t generation; /* changes whenever it is wiped */
	size_t used_area;
	unsigned idle_frames;

	/* In this frame. */
	size_t kept_area; /* of pictures that the next frame is likely to want */
	int needed_until; /* the last round that reads it, or -1 */
	int touched_in;   /* the latest round so far that reads or draws on it, or -1 */
};

void pool_init(struct pool *pool);
void pool_finish(struct pool *pool);

/* Whether so much of the budget is taken that memory matters more than target switches. */
bool pool_is_tight(const struct pool *pool);
/* Frees what has long been unused, and wipes pages that little is kept on if there are many. */
void pool_begin_frame(struct pool *pool);
/* Between frames: frees every page. */
void pool_shed(struct pool *pool);
/* Between frames: sees to it that no picture is kept for the next. */
void pool_forget(struct pool *pool);
/* The page of that generation, if it has been neither wiped nor freed. */
struct pool_page *pool_find(const struct pool *pool, uint64_t generation);

/*
 * A page to draw on in `round`, with room for all of `boxes` if any page can have that, and for the
 * first in any case. It is blank if its `used_area` is 0. NULL if memory has run out.
 */
struct pool_page *pool_take(struct pool *pool, int round, const struct box *boxes, size_t count);

#endif
