#ifndef RENDER_PLAN_H
#define RENDER_PLAN_H

#include "draw/list.h"
#include "render/pool.h"

/* Where one of the draw list's pictures is, or when it is to be drawn. */
struct plan_slot {
	uint64_t hash;
	struct plan_slot *same_as; /* itself, or an equal picture that stands in for it */
	bool visited, keep;
	int round;              /* in which it is drawn; -1 if it is there from an earlier frame */
	int needed_until;       /* the last round that reads it */
	struct pool_page *page; /* stays NULL if there is no memory to draw it in */
	uint64_t generation;
	struct box box; /* on the page, padding included */
};

/* An open-addressed index of slots by hash. */
struct plan_frame {
	ARRAY(struct plan_slot) slots;
	ARRAY(struct plan_slot *) index;
};

/*
 * Works out which pictures a frame has to draw, and in which round. All first passes are drawn
 * together, then all second ones, so target switches follow the longest chain and not their number.
 * A picture that the last frame had, or that this frame has twice, is not drawn again.
 */
struct plan {
	struct pool pool;
	struct plan_frame now, before;
	const struct draw_list *list;
	int rounds;
};

void plan_init(struct plan *plan);
void plan_finish(struct plan *plan);

void plan_make(struct plan *plan, const struct draw_list *list);

static inline struct plan_slot *plan_slot(const struct plan *plan, size_t picture)
{
	return plan->now.slots.items[picture].same_as;
}

/* Lists the pictures to draw in `round`, and marks the pages that they read. */
size_t plan_begin_round(struct plan *plan, int round, size_t *pictures);
/* The size that the picture takes up on a page. */
struct box plan_room(const struct plan_slot *slot);
/* Finds the picture's box on `page`, if there is room. */
bool plan_place(struct plan *plan, size_t picture, struct pool_page *page);

#endif
