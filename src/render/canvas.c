#include "render/canvas.h"

#include "render/drawer/fill.h"
#include "render/drawer/upload.h"
#include "render/drawer/views.h"

bool canvas_init(struct canvas *canvas, const struct egl *egl, struct batch *batch,
                 struct error *error)
{
	*canvas = (struct canvas){ .is_whole = true };
	return drawer_init(&canvas->drawer, egl, batch, error);
}

void canvas_finish(struct canvas *canvas)
{
	array_finish(&canvas->pictures);
	array_finish(&canvas->boxes);
	array_finish(&canvas->order);
	array_finish(&canvas->sort_space);
	texture_finish(&canvas->texture);
	damage_finish(&canvas->damage);
	damage_finish(&canvas->screen_damage);
	drawer_finish(&canvas->drawer);
}

/*
 * Tallest first, which packs best. One picture that lasts holds on to its whole page, so when
 * memory is short, those that last are set apart from those that the next pass uses up.
 */
static size_t list_round(struct canvas *canvas, int round)
{
	struct plan *plan = &canvas->drawer.plan;
	size_t count = plan_begin_round(plan, round, canvas->pictures.items);
	for (size_t i = 0; i < count; i++) {
		const struct plan_slot *slot = plan_slot(plan, canvas->pictures.items[i]);
		bool lasts = slot->keep || slot->needed_until > round + MAX_SHADER_PASSES;
		canvas->order.items[i] =
			(struct draw_key){ .layer = lasts && pool_is_tight(&plan->pool),
			                   .depth = slot->box.height,
			                   .quad = canvas->pictures.items[i] };
	}
	draw_keys_sort(canvas->order.items, count, canvas->sort_space.items);
	for (size_t i = 0; i < count; i++)
		canvas->boxes.items[i] = plan_room(plan_slot(plan, canvas->order.items[i].quad));
	return count;
}

/* Passes that are set up alike come together, and so share a draw call. */
static void draw_pictures(struct canvas *canvas, struct draw_key *keys, size_t count)
{
	const struct draw_list *list = canvas->drawer.list;
	for (struct draw_key *key = keys; key < keys + count; key++) {
		const struct draw_picture *picture = &list->pictures.items[key->quad];
		if (picture->is_result) {
			const struct draw_pass *pass = &list->passes.items[picture->pass];
			key->layer = (int64_t)pass->shader->serial;
			key->depth = (double)pass->setup_hash;
		}
	}
	draw_keys_sort(keys, count, canvas->sort_space.items);
	for (size_t i = 0; i < count; i++)
		drawer_draw_picture(&canvas->drawer, keys[i].quad);
	batch_flush(canvas->drawer.batch);
}

/*
 * Draws as many of the round's pictures from `first` to `end` as fit on a page. Returns how many.
 */
static size_t draw_page(struct canvas *canvas, int round, size_t first, size_t end)
{
	struct plan *plan = &canvas->drawer.plan;
	struct pool_page *page =
		pool_take(&plan->pool, round, canvas->boxes.items + first, end - first);
	if (!page) {
		canvas->is_whole = false;
		canvas->lacks_pages = true;
		return 1; /* is left out */
	}
	batch_begin_target(canvas->drawer.batch, texture_framebuffer(&page->texture),
	                   page->texture.width, page->texture.height,
	                   page->used_area ? NULL : &(struct color){ 0 });
	struct draw_key *keys = canvas->order.items + first;
	size_t count = 0;
	while (first + count < end && plan_place(plan, keys[count].quad, page))
		count++;
	draw_pictures(canvas, keys, count);
	return count;
}

static void draw_round(struct canvas *canvas, int round)
{
	size_t count = list_round(canvas, round), set_apart = 0, next = 0;
	while (set_apart < count && canvas->order.items[set_apart].layer == 0)
		set_apart++;
	while (next < count)
		next += draw_page(canvas, round, next, next < set_apart ? set_apart : count);
}

void canvas_shed(struct canvas *canvas)
{
	pool_shed(&canvas->drawer.plan.pool);
	drawer_shed(&canvas->drawer, 0);
}

static bool try_resizing(struct canvas *canvas, int width, int height)
{
	if (width != canvas->texture.width || height != canvas->texture.height)
		canvas->version = 0;
	return texture_resize_bgra(&canvas->texture, width, height) &&
	       texture_make_target(&canvas->texture);
}

bool canvas_resize(struct canvas *canvas, int width, int height)
{
	if (try_resizing(canvas, width, height))
		return true;
	canvas_shed(canvas);
	return try_resizing(canvas, width, height);
}

static void draw_region(struct canvas *canvas, GLuint framebuffer, const struct region *region)
{
	struct drawer *drawer = &canvas->drawer;
	const struct draw_list *list = drawer->list;
	bool is_all = region_area(region) == list->width * list->height;
	batch_begin_target(drawer->batch, framebuffer, list->width, list->height,
	                   is_all ? &list->background : NULL);
	drawer->batch->stats.shaded += is_all ? region_area(region) : 0;
	for (const struct box *box = region->boxes; box < region->boxes + region->count; box++) {
		/* Not a clear, for which Mesa would compile a program of its own. */
		if (!is_all) {
			batch_clip(drawer->batch, *box);
			drawer_fill(drawer, rect_from_box(*box),
			            (struct paint){ .color = list->background });
		}
		array_for_each(view, &list->views)
			drawer_draw_view_in_clip(drawer, view, canvas->damage.bounds.items);
	}
	batch_flush(drawer->batch);
}

static void draw_once(struct canvas *canvas, const struct draw_list *list, GLuint framebuffer,
                      const struct region *region)
{
	struct drawer *drawer = &canvas->drawer;
	drawer->batch->has_left_out = canvas->lacks_pages = false;
	canvas->is_whole = drawer_begin_frame(drawer, list);
	array_reserve(&canvas->pictures, list->pictures.count);
	array_reserve(&canvas->boxes, list->pictures.count);
	array_reserve(&canvas->order, list->pictures.count);
	array_reserve(&canvas->sort_space, list->pictures.count);
	for (int round = 0; round < drawer->plan.rounds; round++)
		draw_round(canvas, round);
	if (region->count)
		draw_region(canvas, framebuffer, region);
	canvas->is_whole &= !drawer->batch->has_left_out;
	if (!canvas->is_whole || drawer->is_behind)
		pool_forget(&drawer->plan.pool); /* its pictures may lack parts or detail */
}

static void draw_or_shed(struct canvas *canvas, const struct draw_list *list, GLuint framebuffer,
                         const struct region *region)
{
	bool was_whole = canvas->is_whole;
	draw_once(canvas, list, framebuffer, region);
	if (canvas->is_whole)
		return;

	/* While memory stays short, it tries again only if something could be freed. */
	struct pool *pool = &canvas->drawer.plan.pool;
	if (drawer_shed(&canvas->drawer, 1) || was_whole) {
		pool_shed(pool);
		draw_once(canvas, list, framebuffer, region);
	}
}

void canvas_draw_on(struct canvas *canvas, const struct draw_list *list, GLuint framebuffer,
                    uint64_t version)
{
	struct region region = damage_since(&canvas->damage, version);
	if (region.count || list->screen_views.count)
		draw_or_shed(canvas, list, framebuffer, &region);
}

void canvas_draw_pictures(struct canvas *canvas, const struct draw_list *list)
{
	draw_or_shed(canvas, list, 0, &(struct region){ 0 });
}

void canvas_draw(struct canvas *canvas, const struct draw_list *list)
{
	if (!canvas_resize(canvas, list->width, list->height)) {
		if (list->screen_views.count)
			canvas_draw_pictures(canvas, list);
		canvas->is_whole = canvas->lacks_pages = canvas->drawer.is_behind = false;
		return;
	}
	canvas_draw_on(canvas, list, texture_framebuffer(&canvas->texture), canvas->version);
	canvas->version = canvas->damage.version;
}

void canvas_draw_through(struct canvas *canvas, const struct draw_list *list,
                         const struct affine *placement, const struct output_buffer *buffer,
                         GLuint framebuffer, const struct region *region)
{
	struct drawer *drawer = &canvas->drawer;
	canvas_draw_pictures(canvas, list);
	struct affine move = { placement->x, placement->y, .z = placement->origin };
	bool is_all = region_area(region) == buffer->width * buffer->height;
	batch_begin_target(drawer->batch, framebuffer, buffer->width, buffer->height,
	                   is_all ? &COLOR_BLACK : NULL);
	drawer->rounds = drawer->format == SCANSTAGE_FORMAT_RGB565;
	for (const struct box *box = region->boxes; box < region->boxes + region->count; box++) {
		if (!is_all) {
			batch_clip(drawer->batch, *box);
			drawer_fill(drawer, rect_from_box(*box),
			            (struct paint){ .color = COLOR_BLACK });
		}
		drawer_draw_view(drawer, draw_list_lone_frame(list), &move);
	}
	batch_flush(drawer->batch);
	drawer->rounds = false;
}

void canvas_draw_screen(struct canvas *canvas, GLuint framebuffer, const struct region *region,
                        struct box covered, struct color around)
{
	struct drawer *drawer = &canvas->drawer;
	const struct damage *damage = &canvas->screen_damage;
	bool is_all = region_area(region) == damage->width * damage->height;
	batch_begin_target(drawer->batch, framebuffer, damage->width, damage->height,
	                   is_all && box_area(covered) == 0 ? &around : NULL);
	for (const struct box *box = region->boxes; box < region->boxes + region->count; box++) {
		if (!is_all) {
			struct rect sides[4];
			rect_around(rect_from_box(*box), rect_from_box(covered), sides);
			batch_clip(drawer->batch, *box);
			for (size_t i = 0; i < LENGTH(sides); i++)
				if (!rect_is_empty(sides[i]))
					drawer_fill(drawer, sides[i],
					            (struct paint){ .color = around });
		}
		array_for_each(view, &drawer->list->screen_views)
			drawer_draw_view_in_clip(drawer, view, damage->bounds.items);
	}
	batch_flush(drawer->batch);
	canvas->is_whole &= !drawer->batch->has_left_out;
}

void canvas_draw_over(struct canvas *canvas, const struct draw_list *list)
{
	struct drawer *drawer = &canvas->drawer;
	const struct draw_list *under = drawer->list;
	drawer_upload(drawer, list);
	drawer->list = list;
	array_for_each(view, &list->views)
		drawer_draw_view(drawer, view, NULL);
	batch_flush(drawer->batch);
	drawer->list = under;
}
