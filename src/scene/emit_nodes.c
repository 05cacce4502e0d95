/* Places, culls and lists the nodes that one view sees. */
#include "scene/emit.h"

/* What a node takes over from the groups around it. */
struct inherited {
	struct affine transform;
	struct vec2 across, down; /* its axes if nothing were tilted, for billboards to use */
	struct vec2 parallax;
	struct color tint;
	double alpha;
	int64_t layer;
	enum blend blend;
	bool floating;
};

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
}

/* Whole tiles along one axis, from `*start` for `*size`, that cover the part that is seen. */
static void cover_with_tiles(double *start, double *size, double seen_start, double seen_size)
{
	double first = floor(seen_start / *size), last = ceil((seen_start + seen_size) / *size);
	*start = first * *size;
	*size *= last - first;
}

/* A repeating picture has no end, so it is cut down to the tiles in view. */
static bool spread(struct draw_quad *quad, const struct view *view, const struct affine *transform)
{
	struct rect tile = quad->shape, endless = tile;
	if (quad->repeat & REPEAT_X) {
		endless.x = -MAX_WORLD_EXTENT;
		endless.width = 2 * MAX_WORLD_EXTENT;
	}
	if (quad->repeat & REPEAT_Y) {
		endless.y = -MAX_WORLD_EXTENT;
		endless.height = 2 * MAX_WORLD_EXTENT;
	}
	struct rect seen = view_visible_part(view, transform, endless);
	if (rect_is_empty(seen))
		return false;
	if (quad->repeat & REPEAT_X)
		cover_with_tiles(&quad->shape.x, &quad->shape.width, seen.x, seen.width);
	if (quad->repeat & REPEAT_Y)
		cover_with_tiles(&quad->shape.y, &quad->shape.height, seen.y, seen.height);
	quad->tiles =
		(struct vec2){ quad->shape.width / tile.width, quad->shape.height / tile.height };
	return true;
}

static double depth_of(const struct walk *walk, const struct node *node,
                       const struct inherited *state, const struct affine *transform,
                       struct rect shape)
{
	/* A billboard's corners are all as deep as its anchor, but for rounding that would flicker.
	 */
	if (node->billboard == BILLBOARD_FULL && !node_is_tilted(node))
		return view_depth(walk->view, &state->transform, (struct rect){ 0 });
	return view_depth(walk->view, transform, shape);
}

static bool is_in_view(const struct walk *walk, struct draw_quad *quad,
                       const struct affine *transform)
{
	/* Scales multiply through groups, and can overflow. */
	struct rect bounds = affine_bounds(transform, quad->shape);
	if (!isfinite(bounds.x * bounds.y + bounds.width * bounds.height + transform->origin.z))
		return false;
	if (quad->repeat)
		return spread(quad, walk->view, transform);
	return walk->keeps_all || view_may_show(walk->view, transform, quad->shape);
}

static void add_quad(struct walk *walk, struct draw_quad *quad, const struct inherited *state,
                     const struct affine *transform, double depth)
{
	quad->placement = affine_compose(&walk->view->projection, transform);
	quad->paint.color =
		color_premultiply(color_multiply(quad->paint.color, state->tint), state->alpha);
	draw_list_add(walk->list, quad, state->layer, depth);
}

static void emit_picture(struct walk *walk, const struct node *node, const struct inherited *state)
{
	struct draw_quad quad = { .paint.color = COLOR_WHITE, .blend = state->blend };
	node_type_of(node)->describe(node, &quad);
	struct rect shape = quad.shape;
	if (rect_is_empty(shape))
		return;

	struct affine transform = state->transform;
	node_place_picture(node, shape.width, shape.height, &transform);
	struct chain chain = emit_chain(walk, node);
	if (chain_has_passes(&chain))
		emit_measure_effects(&chain, node, &quad);
	if (!is_in_view(walk, &quad, &transform)) {
		walk->list->culled++;
		return;
	}
	if (chain.pass_count)
		emit_effects(&chain, &quad);
	add_quad(walk, &quad, state, &transform,
	         depth_of(walk, node, state, &transform, quad.repeat ? quad.shape : shape));
	walk->list->drawn++;
}

static void emit_children(struct walk *walk, const struct object *parent,
                          const struct inherited *state);

/* Lists the group's children in its own space, and returns the whole pixels that they cover. */
static struct rect gather(struct walk *walk, const struct node *group,
                          const struct inherited *state)
{
	struct view flat;
	struct rect endless = rect_grow((struct rect){ 0 }, MAX_WORLD_EXTENT);
	view_init_flat(&flat, view_visible_part(walk->view, &state->transform, endless));
	struct walk inside = *walk;
	inside.view = &flat;
	inside.keeps_all = true;
	struct inherited fresh = stage_state;
	fresh.floating = state->floating;

	size_t start = draw_list_begin_view(walk->list);
	emit_children(&inside, &group->object, &fresh);
	walk->met_floating |= inside.met_floating;
	struct rect bounds = rect_grow(draw_list_view_bounds(walk->list, start), -1e-6);
	double x = floor(bounds.x), y = floor(bounds.y);
	bounds = (struct rect){ x, y, ceil(bounds.x + bounds.width) - x,
		                ceil(bounds.y + bounds.height) - y };
	draw_list_show(walk->list, draw_list_end_view(walk->list, start, &FLAT_VOLUME(bounds)));
	return bounds;
}

/* A group with effects is one picture, whose size is known only once it has been listed. */
static void emit_group_picture(struct walk *walk, const struct node *group,
                               const struct inherited *state, struct chain *chain)
{
	struct draw_list *list = walk->list, mark = *list;
	size_t picture = draw_list_begin_picture(list);
	struct rect bounds = gather(walk, group, state);
	struct draw_quad quad = { .shape = bounds, .blend = state->blend };
	if (!rect_is_empty(bounds))
		emit_measure_effects(chain, group, &quad);
	if (rect_is_empty(bounds) || !is_in_view(walk, &quad, &state->transform)) {
		mark.culled = list->culled + list->drawn - mark.drawn;
		draw_list_rewind(list, &mark);
		return;
	}
	quad.paint = chain_emit(chain, emit_composed(chain, picture, bounds, (struct color){ 0 }),
	                        false);
	add_quad(walk, &quad, state, &state->transform,
	         depth_of(walk, group, state, &state->transform, bounds));
}

static void emit_node(struct walk *walk, const struct node *node, const struct inherited *outer)
{
	if (!node->visible || node->alpha == 0)
		return;
	walk->met_floating |= node->floating;
	struct inherited state = {
		.tint = color_multiply(outer->tint, node->tint),
		.alpha = outer->alpha * node->alpha,
		.layer = outer->layer + node->layer,
		.blend = node->blend == BLEND_NORMAL ? outer->blend : node->blend,
		.floating = outer->floating || node->floating,
	};
	bool is_group = !node_type_of(node)->describe;
	bool is_light = node_type_of(node) == &light_type;
	if (is_group ? state.floating && !walk->floating
	             : state.floating != walk->floating || is_light != walk->lights)
		return;

	place(&state, node, state.floating && !outer->floating ? &stage_state : outer, walk->view);
	if (!is_group) {
		emit_picture(walk, node, &state);
		return;
	}
	node_place_picture(node, 0, 0, &state.transform);
	state.across = along(&state, (struct vec3){ node->flip_x ? -1 : 1, 0, 0 });
	state.down = along(&state, (struct vec3){ 0, node->flip_y ? -1 : 1, 0 });
	struct chain chain = emit_chain(walk, node);
	if (!walk->lights && state.floating == walk->floating && chain_has_passes(&chain))
		emit_group_picture(walk, node, &state, &chain);
	else
		emit_children(walk, &node->object, &state);
}

static void emit_children(struct walk *walk, const struct object *parent,
                          const struct inherited *state)
{
	list_for_each(struct object, child, &parent->children, link)
		if (child->type->kind == OBJECT_NODE)
			emit_node(walk, (const struct node *)child, state);
}

void emit_nodes(struct walk *walk, const struct stage *stage)
{
	walk->time = stage->time;
	emit_children(walk, &stage->object, &stage_state);
}
