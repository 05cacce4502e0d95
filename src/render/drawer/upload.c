/* Before a frame is drawn: gets what its list needs into the GPU, as far as time and memory go. */
#include "render/drawer/upload.h"

#include "base/clock.h"
#include "draw/image_parts.h"

#define UPLOAD_TIME (8 * NS_PER_MS) /* in a frame of an animation */

/* After `outcome` for the image itself, or for a part of it. */
static void fall_back(struct drawer *drawer, struct image *image, enum atlas_outcome outcome,
                      struct rect source, bool may_be_late)
{
	bool is_short = outcome == ATLAS_NO_MEMORY;
	drawer->is_behind |= outcome == ATLAS_LATE;
	/* One without a file may hold indices, which cannot be mixed. */
	for (struct image *copy = image;
	     outcome != ATLAS_LOADED && image->path && (copy = image_coarse(copy));)
		outcome = atlas_load(&drawer->atlas, copy, source, may_be_late);
	if (is_short || outcome != ATLAS_LOADED)
		shortfall_add(&drawer->shortfalls, image->path, outcome != ATLAS_LOADED);
}

static void upload(struct drawer *drawer, struct image *image, struct rect source, bool may_be_late)
{
	fall_back(drawer, image,
	          atlas_load(&drawer->atlas, image, source, may_be_late && image->path), source,
	          may_be_late);
}

static void upload_part(struct drawer *drawer, struct image *image, struct box part,
                        int64_t deadline)
{
	fall_back(drawer, image, atlas_load_part(&drawer->atlas, image, part, deadline),
	          rect_from_box(part), false);
}

static void upload_parts(struct drawer *drawer, const struct draw_list *list,
                         const struct draw_view *view, int64_t deadline)
{
	for (size_t i = 0; i < view->count; i++) {
		const struct draw_quad *quad = draw_view_quad(list, view, i);
		if (!quad_is_drawn_in_parts(quad))
			continue;
		struct image *image = quad->paint.image;
		struct image_parts parts = image_parts_of(quad, &view->volume);
		/* With more pixels in view than any canvas has, not all of them show. */
		bool may_be_late = box_area(parts.needed) > MAX_STORED_PIXELS && image->path;
		for (int j = 0; j < parts.count; j++)
			upload_part(drawer, image, image_parts_at(&parts, j),
			            may_be_late ? deadline : INT64_MAX);
	}
}

static void upload_frame(struct drawer *drawer, struct image *image, bool takes_planes)
{
	if (!frame_cache_load(&drawer->frames, image, takes_planes))
		shortfall_add(&drawer->shortfalls, image->path, true);
}

static bool has_fog(const struct draw_list *list)
{
	bool found = false;
	array_for_each(view, &list->views)
		found |= view->fog.color.a > 0;
	array_for_each(view, &list->picture_views)
		found |= view->fog.color.a > 0;
	array_for_each(view, &list->screen_views)
		found |= view->fog.color.a > 0;
	return found;
}

/* Any other may be pixel art or a sheet, which only want of memory makes coarse. */
static bool is_photograph(const struct draw_quad *quad)
{
	const struct image *image = quad->paint.image;
	struct rect source = quad->paint.source;
	if (image->is_fleeting)
		return false; /* it would be gone before it was sharp */
	return quad->smooth ||
	       (image->is_lossy && source.width == image->width && source.height == image->height);
}

static void upload_whole(struct drawer *drawer, const struct paint *paint)
{
	if (paint->fill == FILL_IMAGE && paint->image->buffer)
		upload_frame(drawer, paint->image, false);
	else if (paint_is_read_in_part(paint))
		upload_part(drawer, paint->image, image_part_for_pass(paint), INT64_MAX);
	else if (paint->fill == FILL_IMAGE)
		upload(drawer, paint->image,
		       (struct rect){ 0, 0, paint->image->width, paint->image->height }, false);
}

static void upload_models(struct drawer *drawer, const struct draw_list *list)
{
	array_for_each(mesh, &list->meshes) {
		enum store_outcome outcome = model_store_load(
			&drawer->meshes.store, mesh->model, mesh->is_flat, drawer->atlas.deadline);
		drawer->is_behind |= outcome == STORE_LATE;
		if (outcome == STORE_NO_MEMORY)
			shortfall_add(&drawer->shortfalls, NULL, true);
	}
}

void drawer_upload(struct drawer *drawer, const struct draw_list *list)
{
	drawer->needs_depth = has_fog(list) || list->meshes.count;
	upload_models(drawer, list);
	array_for_each(pass, &list->passes) {
		upload_whole(drawer, &pass->source);
		upload_whole(drawer, &pass->input);
	}
	bool has_parts = false;
	array_for_each(quad, &list->quads)
		if (quad_is_drawn_in_parts(quad))
			has_parts = true;
		else if (quad->paint.fill == FILL_IMAGE && quad->paint.image->buffer)
			upload_frame(drawer, quad->paint.image, drawer_takes_planes(drawer, quad));
		else if (quad->paint.fill == FILL_IMAGE)
			upload(drawer, quad->paint.image, quad->paint.source, is_photograph(quad));
	if (!has_parts)
		return;
	int64_t deadline = list->may_put_off ? monotonic_now() + UPLOAD_TIME : INT64_MAX;
	array_for_each(view, &list->views)
		upload_parts(drawer, list, view, deadline);
	array_for_each(view, &list->screen_views)
		upload_parts(drawer, list, view, deadline);
	array_for_each(view, &list->picture_views)
		upload_parts(drawer, list, view, deadline);
}

bool drawer_begin_frame(struct drawer *drawer, const struct draw_list *list)
{
	atlas_begin_frame(&drawer->atlas);
	drawer->frames.turn++;
	meshes_begin_frame(&drawer->meshes, list);
	effect_programs_collect(&drawer->effects);
	drawer->shortfalls.count = 0;
	drawer->is_behind = false;
	drawer->atlas.deadline = list->is_in_motion ? monotonic_now() + UPLOAD_TIME : INT64_MAX;
	drawer_upload(drawer, list);
	drawer->atlas.deadline = INT64_MAX;
	drawer->list = list;
	drawer->shared_page = atlas_white(&drawer->atlas);
	atlas_trim(&drawer->atlas);
	frame_cache_trim(&drawer->frames);
	plan_make(&drawer->plan, list);
	return drawer->shortfalls.count == 0;
}
