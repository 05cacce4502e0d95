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

static void emit_children(struct walk *walk, const struct object *parent,
                          const struct inherited *state);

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
	inside.probe = probe;
	struct inherited fresh = stage_state;
	fresh.floating = state->floating;
	emit_children(&inside, &group->object, &fresh);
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

static void emit_node(struct walk *walk, const struct node *node, const struct inherited *outer)
{
	if (!node->visible || node->alpha == 0 || (walk->probe && !node->tappable))
		return;
	walk->met_floating |= node->floating;
	struct inherited state = {
		.tint = color_multiply(outer->tint, node->tint),
		.alpha = outer->alpha * node->alpha,
		.layer = outer->layer + node->layer,
		.blend = node->blend == BLEND_NORMAL ? outer->blend : node->blend,
		.floating = outer->floating || node->floating,
		.backdrop = outer->backdrop || node->backdrop,
		.fogless = outer->fogless || !node->fog,
	};
	bool is_group = node_type_of(node) == &group_type;
	bool is_light = node_type_of(node) == &light_type;
	if (is_group ? state.floating && !walk->floating
	             : state.floating != walk->floating || is_light != walk->lights)
		return;

	place(&state, node, state.floating && !outer->floating ? &stage_state : outer, walk->view);
	if (!is_group) {
		if (!emit_prepare(walk, node, &state))
			return;
		if (walk->probe)
			probe_leaf(walk, node, &state);
		else
			emit_leaf(walk, node, &state);
		return;
	}
	node_place_picture(node, 0, 0, &state.transform);
	state.across = along(&state, (struct vec3){ node->flip_x ? -1 : 1, 0, 0 });
	state.down = along(&state, (struct vec3){ 0, node->flip_y ? -1 : 1, 0 });
	struct chain chain = emit_chain(walk, node);
	if (walk->lights || state.floating != walk->floating || !chain_has_passes(&chain))
		emit_children(walk, &node->object, &state);
	else if (walk->probe)
		probe_group_picture(walk, node, &state);
	else
		emit_group_picture(walk, node, &state, &chain);
}

static void emit_children(struct walk *walk, const struct object *parent,
                          const struct inherited *state)
{
	list_for_each(struct object, child, &parent->children, link) {
		if (draw_list_is_full(walk->list))
			return;
		walk->list->steps++;
		if (child->type->kind == OBJECT_NODE)
			emit_node(walk, (const struct node *)child, state);
	}
}

void emit_nodes(struct walk *walk, const struct stage *stage)
{
	walk->time = stage->time;
	emit_children(walk, &stage->object, &stage_state);
}
