#include "render/plan.h"

#include <limits.h>
#include <string.h>

#define CANVAS_ROUND INT_MAX
/* Rasterisers shade whole blocks of texels, and a picture that starts on one touches the fewest. */
#define BLOCK_SIZE 4

void plan_init(struct plan *plan)
{
	*plan = (struct plan){ 0 };
	pool_init(&plan->pool);
}

void plan_finish(struct plan *plan)
{
	array_finish(&plan->now.slots);
	array_finish(&plan->now.index);
	array_finish(&plan->before.slots);
	array_finish(&plan->before.index);
	pool_finish(&plan->pool);
}

/* The entry that has `hash`, or the empty one where it belongs. */
static struct plan_slot **look_up(const struct plan_frame *frame, uint64_t hash)
{
	size_t at = hash % frame->index.count;
	while (frame->index.items[at] && frame->index.items[at]->hash != hash)
		at = (at + 1) % frame->index.count;
	return &frame->index.items[at];
}

static void fill_slots(struct plan_frame *frame, const struct draw_list *list)
{
	frame->slots.count = list->pictures.count;
	frame->index.count = 2 * list->pictures.count + 1;
	array_reserve(&frame->slots, frame->slots.count);
	array_reserve(&frame->index, frame->index.count);
	memset(frame->index.items, 0, frame->index.count * sizeof(struct plan_slot *));

	for (size_t i = 0; i < list->pictures.count; i++) {
		const struct draw_picture *picture = &list->pictures.items[i];
		struct plan_slot *slot = &frame->slots.items[i];
		struct plan_slot **entry = look_up(frame, picture->identity.hash);
		if (!*entry)
			*entry = slot;
		*slot = (struct plan_slot){
			.hash = picture->identity.hash,
			.same_as = *entry,
			.box = { 0, 0, picture->width + 2 * picture->padding,
			         picture->height + 2 * picture->padding },
		};
	}
}

/* Something that reads pictures: another picture, or the canvas. */
struct reader {
	struct plan *plan;
	void (*visit)(struct reader *reader, struct plan_slot *slot);
	int round;
	bool may_change; /* while what it reads stays the same, which is then worth keeping */
};

static void read_paint(struct reader *reader, const struct paint *paint);

static void read_pass(struct reader *reader, size_t index)
{
	const struct draw_pass *pass = &reader->plan->list->passes.items[index];
	read_paint(reader, &pass->source);
	read_paint(reader, &pass->input);
}

static void read_paint(struct reader *reader, const struct paint *paint)
{
	if (paint->fill == FILL_PICTURE)
		reader->visit(reader, plan_slot(reader->plan, paint->index));
	else if (paint->fill == FILL_PASS)
		read_pass(reader, paint->index);
}

static void read_view(struct reader *reader, const struct draw_view *view)
{
	for (size_t i = 0; i < view->count; i++)
		read_paint(reader, &draw_view_quad(reader->plan->list, view, i)->paint);
}

static const struct draw_picture *picture_of(const struct plan *plan, const struct plan_slot *slot)
{
	return &plan->list->pictures.items[slot - plan->now.slots.items];
}

static void read_inputs(struct reader *reader, const struct draw_picture *picture)
{
	if (picture->is_result)
		read_pass(reader, picture->pass);
	for (size_t i = 0; i < picture->view_count; i++)
		read_view(reader,
		          &reader->plan->list->picture_views.items[picture->first_view + i]);
}

static bool take_from_last_frame(struct plan *plan, struct plan_slot *slot)
{
	const struct plan_slot *old =
		plan->before.index.count ? *look_up(&plan->before, slot->hash) : NULL;
	slot->page = old && old->generation ? pool_find(&plan->pool, old->generation) : NULL;
	if (!slot->page)
		return false;
	slot->generation = old->generation;
	slot->box = old->box;
	slot->round = -1;
	slot->page->kept_area += (size_t)box_area(slot->box);
	return true;
}

static void note_need(struct reader *reader, struct plan_slot *slot)
{
	slot->needed_until = MAX(slot->needed_until, reader->round);
	slot->keep |= reader->may_change && !picture_of(reader->plan, slot)->identity.moving;
	if (slot->page)
		slot->page->needed_until = MAX(slot->page->needed_until, reader->round);
}

/* Puts the reader in a later round than the picture, which is scheduled first if need be. */
static void schedule(struct reader *reader, struct plan_slot *slot)
{
	struct plan *plan = reader->plan;
	if (!slot->visited && !take_from_last_frame(plan, slot)) {
		const struct draw_picture *picture = picture_of(plan, slot);
		struct reader own = { plan, schedule, 0,
			              picture->identity.moving || !picture->is_result };
		read_inputs(&own, picture);
		slot->round = own.round;
		own.visit = note_need;
		read_inputs(&own, picture);
	}
	slot->visited = true;
	reader->round = MAX(reader->round, slot->round + 1);
}

void plan_make(struct plan *plan, const struct draw_list *list)
{
	struct plan_frame spare = plan->before;
	plan->before = plan->now;
	plan->now = spare;
	plan->list = list;
	pool_begin_frame(&plan->pool);
	fill_slots(&plan->now, list);
	plan->rounds = 0;
	if (list->pictures.count == 0)
		return;

	struct reader scheduling = { plan, schedule, 0, true };
	struct reader needing = { plan, note_need, CANVAS_ROUND, true };
	array_for_each(view, &list->views) {
		read_view(&scheduling, view);
		read_view(&needing, view);
	}
	array_for_each(view, &list->screen_views) {
		read_view(&scheduling, view);
		read_view(&needing, view);
	}
	plan->rounds = scheduling.round;
}

static void mark_page(struct reader *reader, struct plan_slot *slot)
{
	if (slot->page)
		slot->page->touched_in = reader->round;
}

size_t plan_begin_round(struct plan *plan, int round, size_t *pictures)
{
	struct reader reader = { .plan = plan, .visit = mark_page, .round = round };
	size_t count = 0;
	array_for_each(slot, &plan->now.slots) {
		if (slot->visited && slot->round == round) {
			read_inputs(&reader, picture_of(plan, slot));
			pictures[count++] = (size_t)(slot - plan->now.slots.items);
		}
	}
	return count;
}

struct box plan_room(const struct plan_slot *slot)
{
	return (struct box){ 0, 0, roundup(slot->box.width, BLOCK_SIZE),
		             roundup(slot->box.height, BLOCK_SIZE) };
}

bool plan_place(struct plan *plan, size_t picture, struct pool_page *page)
{
	struct plan_slot *slot = plan_slot(plan, picture);
	struct box room = plan_room(slot);
	if (!packer_place(&page->packer, &room))
		return false;
	slot->box.x = room.x;
	slot->box.y = room.y;
	slot->page = page;
	slot->generation = page->generation;
	page->used_area += (size_t)box_area(slot->box);
	page->kept_area += slot->keep ? (size_t)box_area(slot->box) : 0;
	page->needed_until = MAX(page->needed_until, slot->needed_until);
	page->touched_in = slot->round;
	return true;
}
