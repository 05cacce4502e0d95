/* Walks a stage's groups, and works out where each node is. */
#include "scene/emit/emit.h"

static const struct inherited stage_state = {
	.transform = { .x.x = 1, .y.y = 1, .z.z = 1 },
	.across = { 1, 0 },
	.down = { 0, 1 },
	.parallax = { 1, 1 },
	.tint = { 255, 255, 255, 255 },
	.alpha = 1,
};

static struct vec2 along(const struct inherited *axes, struct vec3 v)
{
	return (struct vec2){ axes->across.x * v.x + axes->down.x * v.y,
		              axes->across.y * v.x + axes->down.y * v.y };
}

static void face_camera(struct inherited *state, const struct view *view, enum billboard billboard)
{
	struct vec3 down = billboard == BILLBOARD_FULL ? view->down : (struct vec3){ 0, 1, 0 };
	state->transform.x = vec3_combine(view->right, state->across.x, down, state->across.y);
	state->transform.y = vec3_combine(view->right, state->down.x, down, state->down.y);
}

static void place(struct inherited *state, const struct node *node, const struct inherited *outer,
                  const struct view *view)
{
	struct affine flat = node_flat_transform(node);
	struct affine local = node_is_tilted(node) ? node_tilt(node, &flat) : flat;
	state->transform = affine_compose(&outer->transform, &local);
	state->across = along(outer, flat.x);
	state->down = along(outer, flat.y);
	if (node->billboard != BILLBOARD_NONE && !node_is_tilted(node))
		face_camera(state, view, node->billboard);

	state->parallax = (struct vec2){ outer->parallax.x * node->parallax[0],
		                         outer->parallax.y * node->parallax[1] };
	state->transform.origin.x += view->scroll.x * (outer->parallax.x - state->parallax.x);
	state->transform.origin.y += view->scroll.y * (outer->parallax.y - state->parallax.y);
	if (state->backdrop && !outer->backdrop)
		state->transform.origin = vec3_combine(state->transform.origin, 1, view->eye, 1);
}

/* Walks the group's children in its own space. `probe` may be NULL. */
static void walk_inside(struct walk *walk, const struct node *group, const struct inherited *state,
                        struct probe *probe)
{
	struct view flat;
	view_init_flat(&flat, view_visible_part(walk->view, &state->transform, WHOLE_WORLD));
	flat.scroll = emit_scroll_in(walk, state);
	flat.center = emit_center_in(walk, state);
	struct walk inside = *walk;
	inside.view = &flat;
	inside.group = group;
	inside.keeps_all = true;
	inside.clip = NULL;
	inside.probe = probe;
	struct inherited fresh = stage_state;
	fresh.floating = state->floating;
	emit_cut(&inside, (const struct group *)group, &fresh);
	walk->met_floating |= inside.met_floating;
	walk->approaching = inside.approaching;
}

/* Lists them, and returns the whole pixels that they cover. */
static struct rect gather(struct walk *walk, const struct node *group,
                          const struct inherited *state)
{
	size_t start = draw_list_begin_view(walk->list);
	walk_inside(walk, group, state, NULL);
	struct rect bounds = rect_round_out(draw_list_view_bounds(walk->list, start));
	draw_list_end_view(walk->list, start, &FLAT_VOLUME(bounds));
	return bounds;
}

/* A group with effects is one picture, whose size is known only once it has been listed. */
static void emit_group_picture(struct walk *walk, const struct node *group,
                               const struct inherited *state, struct chain *chain)
{
	struct draw_list *list = walk->list, mark = *list;
	size_t picture = draw_list_begin_picture(list);
	unsigned approaching = walk->approaching;
	struct rect bounds = gather(walk, group, state);
	struct draw_quad quad = { .shape = bounds, .blend = state->blend };
	if (!rect_is_empty(bounds))
		emit_measure_effects(chain, group, &quad);
	if (rect_is_empty(bounds) || !emit_is_in_view(walk, &quad, &state->transform)) {
		mark.culled = list->culled + list->drawn - mark.drawn;
		if (walk->approaching > approaching) {
			mark.moving = list->moving;
			mark.next_step = list->next_step;
		}
		draw_list_rewind(list, &mark);
		return;
	}
	quad.paint = chain_emit(chain, emit_composed(chain, picture, bounds, (struct color){ 0 }),
	                        false);
	emit_quad(walk, &quad, state, &state->transform,
	          emit_depth(walk, group, state, &state->transform, bounds));
}

/* Its children are flat in its plane, and sorted among themselves. */
static void probe_group_picture(struct walk *walk, const struct node *group,
                                const struct inherited *state)
{
	struct probe probe = { 0 };
	if (probe_meets(walk, &state->transform, &probe.point))
		walk_inside(walk, group, state, &probe);
	if (probe.node)
		probe_offer(walk->probe, probe.node, state->layer,
		            emit_depth(walk, group, state, &state->transform,
		                       gather(walk, group, state)));
}

static inline struct inherited inherit(const struct node *node, const struct inherited *outer)
{
	return (struct inherited){
		.tint = color_multiply(outer->tint, node->tint),
		.alpha = outer->alpha * node->alpha,
		.layer = outer->layer + node->layer,
		.blend = node->blend == BLEND_NORMAL ? outer->blend : node->blend,
		.floating = outer->floating || node->floating,
		.backdrop = outer->backdrop || node->backdrop,
		.fogless = outer->fogless || !node->fog,
	};
}

static void flip_group(struct inherited *state, const struct node *group)
{
	node_place_picture(group, 0, 0, &state->transform);
	state->across = along(state, (struct vec3){ group->flip_x ? -1 : 1, 0, 0 });
	state->down = along(state, (struct vec3){ 0, group->flip_y ? -1 : 1, 0 });
}

static void emit_group(struct walk *walk, const struct node *node, struct inherited *state)
{
	flip_group(state, node);
	struct chain chain = emit_chain(walk, node);
	if (state->floating != walk->floating)
		emit_children(walk, &node->object, state);
	else if (walk->lights || !chain_has_passes(&chain))
		emit_cut(walk, (const struct group *)node, state);
	else if (walk->probe)
		probe_group_picture(walk, node, state);
	else
		emit_group_picture(walk, node, state, &chain);
}

static void emit_node(struct walk *walk, const struct node *node, const struct inherited *outer)
{
	walk->met_floating |= node->floating;
	struct inherited state = inherit(node, outer);
	bool is_group = node_type_of(node) == &group_type;
	bool is_light = node_type_of(node) == &light_type;
	if (is_group ? state.floating && !walk->floating
	             : state.floating != walk->floating ||
	                       (is_light != walk->lights && !walk->masks))
		return;

	place(&state, node, state.floating && !outer->floating ? &stage_state : outer, walk->view);
	if (is_group)
		emit_group(walk, node, &state);
	else if (emit_prepare(walk, node, &state))
		(walk->probe ? probe_leaf : emit_leaf)(walk, node, &state);
}

void emit_children(struct walk *walk, const struct object *parent, const struct inherited *state)
{
	list_for_each(struct object, child, &parent->children, link) {
		if (draw_list_is_full(walk->list))
			return;
		walk->list->steps++;
		const struct node *node = (const struct node *)child;
		if (child->type->kind == OBJECT_NODE && node->visible && node->alpha != 0 &&
		    node->mask_in != walk->number && (!walk->probe || node->tappable))
			emit_node(walk, node, state);
	}
}

/* For a node that the walk has not come down to. */
static struct inherited state_of(const struct walk *walk, const struct node *node)
{
	const struct node *parent = (const struct node *)node->object.parent;
	struct inherited outer = stage_state;
	if (parent == walk->group) {
		outer.floating = walk->floating;
	} else if (node->object.parent->type->kind == OBJECT_NODE) {
		outer = state_of(walk, parent);
		flip_group(&outer, parent);
	}
	struct inherited state = inherit(node, &outer);
	place(&state, node, state.floating && !outer.floating ? &stage_state : &outer, walk->view);
	return state;
}

void emit_mask(struct walk *walk, const struct node *mask)
{
	struct inherited state = state_of(walk, mask);
	state.tint = mask->tint;
	state.alpha = mask->alpha;
	if (node_type_of(mask) == &group_type)
		emit_group(walk, mask, &state);
	else if (emit_prepare(walk, mask, &state))
		emit_leaf(walk, mask, &state);
}

static void mark_masks(const struct walk *walk, const struct stage *stage)
{
	list_for_each(struct group, group, &stage->masked, link) {
		struct node *mask = group_mask(group);
		if (mask)
			mask->mask_in = walk->number;
	}
}

void emit_nodes(struct walk *walk, const struct stage *stage)
{
	static uint64_t walks;
	walk->number = ++walks;
	walk->time = stage->time;
	if (stage_lists_any(&stage->masked))
		mark_masks(walk, stage);
	emit_children(walk, &stage->object, &stage_state);
}
