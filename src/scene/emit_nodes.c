/* Places, culls and lists the nodes that one view sees. */
#include "scene/emit.h"
#include "scene/node.h"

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

static void emit_picture(struct walk *walk, const struct node *node, const struct inherited *state)
{
	struct draw_quad quad = { .color = COLOR_WHITE, .blend = state->blend };
	node_type_of(node)->describe(node, &quad);
	if (rect_is_empty(quad.shape))
		return;

	struct affine transform = state->transform;
	node_place_picture(node, quad.shape.width, quad.shape.height, &transform);
	if (quad.repeat ? !spread(&quad, walk->view, &transform)
	                : !view_may_show(walk->view, &transform, quad.shape)) {
		walk->list->culled++;
		return;
	}
	quad.placement = affine_compose(&walk->view->projection, &transform);
	quad.color = color_premultiply(color_multiply(quad.color, state->tint), state->alpha);
	/* A billboard's corners are all as deep as its anchor, but for rounding that would flicker.
	 */
	bool is_square_on = node->billboard == BILLBOARD_FULL && !node_is_tilted(node);
	double depth = is_square_on ? view_depth(walk->view, &state->transform, (struct rect){ 0 })
	                            : view_depth(walk->view, &transform, quad.shape);
	draw_list_add(walk->list, &quad, state->layer, depth);
	walk->list->drawn++;
}

static void emit_children(struct walk *walk, const struct object *parent,
                          const struct inherited *state);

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
	emit_children(walk, &stage->object, &stage_state);
}
