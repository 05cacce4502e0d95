/* Cuts a group's children to its clip, which each quad carries, and to its mask, off screen. */
#include "scene/core/camera.h"
#include "scene/emit/emit.h"

typedef void emit_func(struct walk *walk, const struct group *group, const struct inherited *state);

/* Where quads matter. Effects read those out of view too. */
static struct clip_volume reach_of(const struct walk *walk)
{
	struct clip_volume volume = walk->view->volume;
	if (walk->keeps_all)
		volume.area = WHOLE_WORLD;
	return volume;
}

/* Runs `emit` with what lies outside `area` culled. */
static void emit_within(struct walk *walk, const struct group *group, const struct inherited *state,
                        struct rect area, const struct draw_clip *clip, emit_func *emit)
{
	struct view view = *walk->view;
	struct walk inside = *walk;
	if (MAX(area.width, area.height) <= MAX_TEXTURE_SIZE) {
		view.volume.area = area;
		view.is_narrowed = true;
		inside.keeps_all = false;
	}
	inside.view = &view;
	inside.clip = clip;
	emit(&inside, group, state);
	walk->met_floating |= inside.met_floating;
	walk->approaching = inside.approaching;
}

/* Ends a view that is bound for a picture, and returns the whole pixels that it covers. */
static struct rect end_view(const struct walk *walk, size_t start, struct clip_volume volume)
{
	struct draw_view *view = draw_list_end_view(walk->list, start, &volume);
	struct rect bounds = { 0 };
	for (size_t i = 0; i < view->count; i++) {
		const struct draw_quad *quad = draw_view_quad(walk->list, view, i);
		struct clip_volume left = draw_quad_volume(walk->list, quad, &volume);
		struct rect own = placed_bounds(&quad->placement, quad->shape, &left);
		if (!rect_is_empty(own))
			bounds = rect_is_empty(bounds) ? own : rect_union(bounds, own);
	}
	view->volume.area = rect_is_empty(bounds) ? bounds : rect_round_out(bounds);
	view->fog = walk->view->fog;
	return view->volume.area;
}

/* It has the view's own pixels, so nothing is resampled however the group turns. */
static struct draw_quad end_picture(const struct walk *walk, size_t start, struct rect area)
{
	struct list no_effects;
	list_init(&no_effects);
	struct chain chain = { .list = walk->list, .effects = &no_effects };
	chain_measure(&chain, (struct vec2){ area.width, area.height },
	              walk->group ? walk->group->effect_resolution : 1);
	struct paint picture = emit_composed(&chain, start, area, (struct color){ 0 });
	return (struct draw_quad){ FLAT_PLACEMENT, area, chain_emit(&chain, picture, false),
		                   .fogless = true };
}

/* What is out of sight now may move into it. */
static void drop_since(struct draw_list *list, struct draw_list *mark)
{
	mark->moving = list->moving;
	mark->next_step = list->next_step;
	mark->culled = list->culled + list->drawn - mark->drawn;
	draw_list_rewind(list, mark);
}

static double depth_of(const struct walk *walk, const struct inherited *state)
{
	return view_depth(walk->view, &state->transform, (struct rect){ 0 });
}

/* Runs `emit` off screen, through `mask` if there is one. Returns false if nothing shows. */
static bool emit_apart(struct walk *walk, const struct group *group, const struct inherited *state,
                       const struct draw_quad *mask, emit_func *emit)
{
	struct draw_list *list = walk->list;
	struct clip_volume volume = reach_of(walk);
	if (mask)
		volume.area = mask->shape;
	struct inherited inner = *state;
	if (inner.blend == BLEND_MULTIPLY)
		inner.blend = BLEND_NORMAL; /* there is nothing under them yet */
	size_t picture = draw_list_begin_picture(list), start = draw_list_begin_view(list);
	emit_within(walk, group, &inner, volume.area, NULL, emit);
	struct rect area = end_view(walk, start, volume);
	if (rect_is_empty(area))
		return false;
	if (mask) {
		draw_list_add(list, mask, 0, 0);
		draw_list_end_view(list, start, &FLAT_VOLUME(area));
	}

	struct draw_quad quad = end_picture(walk, picture, area);
	/* Meshes hide it or not by the group's own depth. */
	double w = affine_point(&walk->view->projection, state->transform.origin).z;
	w = CLAMP(w, volume.near, volume.far);
	quad.placement = (struct affine){ .x.x = w, .y.y = w, .origin.z = w };
	quad.blend = walk->lights ? BLEND_SCREEN : state->blend;
	draw_list_add(list, &quad, state->layer, depth_of(walk, state));
	return true;
}

/* The nodes of one picture are sorted among themselves. */
static void probe_apart(struct walk *walk, const struct group *group, const struct inherited *state,
                        emit_func *emit)
{
	struct probe probe = { .point = walk->probe->point };
	struct walk inside = *walk;
	inside.probe = &probe;
	inside.clip = NULL;
	emit(&inside, group, state);
	if (probe.node)
		probe_offer(walk->probe, probe.node, state->layer, depth_of(walk, state));
}

static bool is_floating(const struct object *object)
{
	return object->type->kind == OBJECT_NODE &&
	       (((const struct node *)object)->floating || is_floating(object->parent));
}

/* Has `walk` see the mask where it would be drawn. Returns false if that cannot be. */
static bool aim_at_mask(struct walk *walk, struct view *view, const struct node *mask)
{
	if (walk->group && mask != walk->group && object_is_in(&mask->object, &walk->group->object))
		return true;
	bool floats = is_floating(&mask->object);
	if (walk->group) {
		struct affine back, world = group_world_transform(walk->group);
		if (!affine_invert(&world, &back))
			return false;
		view->projection = affine_compose(&view->projection, &back);
		walk->group = NULL;
	} else if (floats && !walk->floating) {
		view_init_flat(view, view->volume.area);
	} else if (!floats && walk->floating) {
		camera_view(camera_next(stage_of((struct object *)&mask->object), NULL), view);
		view->volume.area = walk->view->volume.area;
	}
	walk->floating = floats;
	return true;
}

/* Adds a view of the mask, and returns the pixels that it covers. */
static struct rect list_mask(const struct walk *walk, const struct node *mask)
{
	struct draw_list *list = walk->list;
	struct view view = *walk->view;
	struct walk own = *walk;
	own.probe = NULL;
	own.clip = NULL;
	own.lights = false;
	bool can_show = ++own.masks <= MAX_MASK_CHAIN && aim_at_mask(&own, &view, mask);
	own.view = &view;
	view.fog = (struct draw_fog){ 0 };
	size_t start = draw_list_begin_view(list);
	if (can_show)
		emit_mask(&own, mask);
	/* Other blends leave no alpha. */
	for (size_t i = start; i < list->open_keys.count; i++)
		list->quads.items[list->open_keys.items[i].quad].blend = BLEND_NORMAL;
	return end_view(&own, start, reach_of(&own));
}

static void emit_plain(struct walk *walk, const struct group *group, const struct inherited *state)
{
	emit_children(walk, &group->node.object, state);
}

static void emit_through(struct walk *walk, const struct group *group,
                         const struct inherited *state, const struct node *mask)
{
	struct draw_list *list = walk->list, mark = *list;
	size_t picture = draw_list_begin_picture(list);
	struct rect area = list_mask(walk, mask);
	if (walk->probe) {
		bool is_covered = probe_is_covered(walk);
		draw_list_rewind(list, &mark);
		if (is_covered)
			probe_apart(walk, group, state, emit_plain);
	} else if (rect_is_empty(area)) {
		walk->met_floating = true; /* for all that is known of its children */
		drop_since(list, &mark);
	} else {
		struct draw_quad quad = end_picture(walk, picture, area);
		quad.blend = BLEND_MASK;
		if (!emit_apart(walk, group, state, &quad, emit_plain))
			drop_since(list, &mark);
	}
}

static void emit_masked(struct walk *walk, const struct group *group, const struct inherited *state)
{
	const struct node *mask = group->mask ? group_mask(group) : NULL;
	if (mask)
		emit_through(walk, group, state, mask);
	else
		emit_plain(walk, group, state);
}

static void emit_flattened(struct walk *walk, const struct group *group,
                           const struct inherited *state)
{
	struct draw_list mark = *walk->list;
	if (!emit_apart(walk, group, state, NULL, emit_masked))
		drop_since(walk->list, &mark);
}

static bool has_mesh_since(const struct draw_list *list, size_t start)
{
	for (size_t i = start; i < list->open_keys.count; i++)
		if (list->quads.items[list->open_keys.items[i].quad].paint.fill == FILL_MESH)
			return true;
	return false;
}

static void emit_clipped(struct walk *walk, const struct group *group,
                         const struct inherited *state)
{
	struct draw_list *list = walk->list;
	struct clip_volume volume = reach_of(walk);
	struct draw_clip clip =
		walk->clip ? *walk->clip : (struct draw_clip){ .area = volume.area };
	struct affine placement = affine_compose(&walk->view->projection, &state->transform);
	if (!draw_clip_narrow(&clip, &placement, rect_from_numbers(group->clip), &volume)) {
		/* A picture takes the clips so far, and its quads start again with none. */
		struct draw_list mark = *list;
		if (walk->probe)
			probe_apart(walk, group, state, emit_clipped);
		else if (!emit_apart(walk, group, state, NULL, emit_clipped))
			drop_since(list, &mark);
	} else if (rect_is_empty(clip.area)) {
		walk->met_floating = true; /* for all that is known of its children */
		list->culled++;
	} else if (!walk->probe || draw_clip_has(&clip, walk->probe->point)) {
		size_t start = draw_list_begin_view(list);
		struct draw_list mark = *list;
		emit_within(walk, group, state, clip.area, &clip, emit_masked);
		/* Only the scissor cuts a mesh, so a slanted edge needs a picture of it. */
		if (clip.faces.count && has_mesh_since(list, start)) {
			draw_list_rewind(list, &mark);
			emit_within(walk, group, state, clip.area, &clip, emit_flattened);
		}
		draw_list_clip(list, start, &clip);
	}
}

void emit_cut(struct walk *walk, const struct group *group, const struct inherited *state)
{
	(isnan(group->clip[0]) ? emit_masked : emit_clipped)(walk, group, state);
}
