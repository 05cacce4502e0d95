/* Culls and lists one node that has a picture: a single quad, or many. */
#include "draw/pixel_art.h"
#include "scene/emit/mesh.h"
#include "scene/nodes/parts.h"

/* A repeating picture has no end, so it is cut down to the tiles in view. */
static bool spread(struct draw_quad *quad, const struct view *view, const struct affine *transform)
{
	struct rect endless = quad->shape;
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
	quad_repeat_over(quad, seen);
	return true;
}

double emit_depth(const struct walk *walk, const struct node *node, const struct inherited *state,
                  const struct affine *transform, struct rect shape)
{
	/* A billboard is as deep as its anchor. Its corners' rounding would make it flicker. */
	if (node->billboard == BILLBOARD_FULL && !node_is_tilted(node))
		return view_depth(walk->view, &state->transform, (struct rect){ 0 });
	return view_depth(walk->view, transform, shape);
}

bool emit_is_in_view(const struct walk *walk, struct draw_quad *quad,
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

void emit_quad(struct walk *walk, struct draw_quad *quad, const struct inherited *state,
               const struct affine *transform, double depth)
{
	quad->placement = affine_compose(&walk->view->projection, transform);
	quad->paint.color =
		color_premultiply(color_multiply(quad->paint.color, state->tint), state->alpha);
	quad->fogless = state->fogless;
	draw_list_add(walk->list, quad, state->layer, depth);
}

static void count_drawn(struct walk *walk, const struct moment *moment)
{
	walk->list->drawn++;
	walk->list->moving |= moment->moving;
	if (moment->next_step)
		note_step(&walk->list->next_step, moment->next_step);
}

static bool is_cut(const struct draw_quad *quad)
{
	const struct image *image = quad->paint.image;
	struct rect source = quad->paint.source;
	return quad->repeat || (!quad->is_cropped &&
	                        (source.width != image->width || source.height != image->height));
}

/* How many of the view's pixels one of the picture's covers, along the edge where that is most. */
static double magnification(const struct draw_quad *quad, struct rect shape,
                            const struct affine *placement)
{
	struct rect source = quad->paint.source;
	if (is_cut(quad))
		return 1;
	struct vec2 corners[4];
	for (int i = 0; i < 4; i++) {
		struct vec3 at = affine_flat_point(placement, i == 1 || i == 2 ? shape.width : 0,
		                                   i >= 2 ? shape.height : 0);
		if (at.z <= 0)
			return 1;
		corners[i] = (struct vec2){ at.x / at.z, at.y / at.z };
	}
	double most = 0;
	for (int i = 0; i < 4; i++) {
		struct vec2 from = corners[i], to = corners[(i + 1) % 4];
		most = fmax(most, hypot(to.x - from.x, to.y - from.y) /
		                          (i % 2 ? source.height : source.width));
	}
	return most;
}

static void emit_picture(struct walk *walk, const struct node *node, const struct inherited *state)
{
	struct draw_quad quad = { .paint.color = COLOR_WHITE, .blend = state->blend };
	struct moment moment = { .time = walk->time };
	node_type_of(node)->describe(node, &moment, &quad);
	walk->list->steps += moment.steps;
	if (moment.lacks)
		shortfall_add(&walk->list->shortfalls, moment.lacks, true);
	struct rect shape = quad.shape;
	if (rect_is_empty(shape))
		return;

	struct affine transform = state->transform;
	node_place_picture(node, shape.width, shape.height, &transform);
	struct chain chain = emit_chain(walk, node);
	if (chain_has_passes(&chain))
		emit_measure_effects(&chain, node, &quad);
	if (!emit_is_in_view(walk, &quad, &transform)) {
		walk->list->culled++;
		return;
	}
	if (quad.paint.fill == FILL_IMAGE && quad.paint.image->original) {
		struct affine placement = affine_compose(&walk->view->projection, &transform);
		double resolution = walk->group ? fmax(walk->group->effect_resolution, 1) : 1;
		draw_list_want(walk->list, quad.paint.image,
		               resolution * magnification(&quad, shape, &placement), is_cut(&quad));
	}
	quad.is_photograph = quad.paint.fill == FILL_IMAGE && image_is_photograph(quad.paint.image);
	walk->list->has_photograph |= quad.is_photograph;
	if (quad.paint.fill == FILL_IMAGE && quad.paint.image->stream)
		quad.paint.image = draw_list_cue(walk->list, quad.paint.image, moment.cue);
	if (chain.pass_count)
		emit_effects(&chain, &quad, walk->view->fog.color.a > 0 && !state->fogless);
	emit_quad(walk, &quad, state, &transform,
	          emit_depth(walk, node, state, &transform, quad.repeat ? quad.shape : shape));
	count_drawn(walk, &moment);
}

/* The step in the plane `map` that makes this one in the world; `otherwise` if it is edge on. */
static struct vec2 step_in(const struct affine *map, double x, double y, double otherwise)
{
	double determinant = map->x.x * map->y.y - map->x.y * map->y.x;
	if (determinant == 0)
		return (struct vec2){ otherwise, otherwise };
	return (struct vec2){ (x * map->y.y - y * map->y.x) / determinant,
		              (y * map->x.x - x * map->x.y) / determinant };
}

struct vec2 emit_scroll_in(const struct walk *walk, const struct inherited *state)
{
	return step_in(&state->transform, walk->view->scroll.x * state->parallax.x,
	               walk->view->scroll.y * state->parallax.y, 0);
}

struct vec2 emit_center_in(const struct walk *walk, const struct inherited *state)
{
	if (walk->view->has_perspective)
		return (struct vec2){ NAN, NAN };
	return step_in(&state->transform, walk->view->center.x - state->transform.origin.x,
	               walk->view->center.y - state->transform.origin.y, NAN);
}

/* Without the usual margin, or a part that only touches the view's edge would ask for frames. */
static struct rect visible_in(const struct walk *walk, const struct inherited *state)
{
	struct view view = *walk->view;
	view.volume.area = rect_grow(view.volume.area, -ROUNDING_REACH - 1e-3);
	return view_visible_part(&view, &state->transform, WHOLE_WORLD);
}

static struct parts parts_for(const struct walk *walk, const struct inherited *state,
                              struct moment *moment)
{
	return (struct parts){
		.visible = visible_in(walk, state),
		.center = emit_center_in(walk, state),
		.moment = moment,
		.list = walk->list,
		.placement = affine_compose(&walk->view->projection, &state->transform),
		.tint = state->tint,
		.alpha = state->alpha,
		.layer = state->layer,
		.blend = state->blend,
		.fogless = state->fogless,
	};
}

/* Lists `area` of the node off screen, and returns it as the chain's input. */
static struct paint gather_parts(const struct node *node, struct parts parts,
                                 const struct chain *chain, struct rect area)
{
	parts.visible = area;
	parts.placement = FLAT_PLACEMENT;
	parts.tint = COLOR_WHITE;
	parts.alpha = 1;
	parts.blend = BLEND_NORMAL;
	size_t picture = draw_list_begin_picture(parts.list),
	       view = draw_list_begin_view(parts.list);
	node_type_of(node)->list_parts(node, &parts);
	draw_list_end_view(parts.list, view, &FLAT_VOLUME(area));
	return emit_composed(chain, picture, area, (struct color){ 0 });
}

static bool is_oversize(struct rect bounds)
{
	return MAX(bounds.width, bounds.height) > MAX_TEXTURE_SIZE;
}

static struct vec3 recession_of(const struct walk *walk, const struct affine *placement,
                                const struct affine *transform)
{
	const struct affine *map = walk->view->has_perspective ? placement : transform;
	return (struct vec3){ map->x.z, map->y.z, map->z.z };
}

static void emit_parts(struct walk *walk, const struct node *node, struct inherited *state,
                       const struct extent *extent)
{
	walk->list->steps += extent->steps;
	struct affine placed = state->transform;
	node_place_picture(node, extent->size.x, extent->size.y, &placed);
	double depth = emit_depth(walk, node, state, &placed,
	                          extent->is_deep ? (struct rect){ 0 } : extent->bounds);
	state->transform = placed;
	struct moment moment = { .time = walk->time };
	struct parts parts = parts_for(walk, state, &moment);
	parts.depth = depth;
	if (extent->is_deep)
		parts.recession = recession_of(walk, &parts.placement, &placed);

	/* Effects get all of a node, unless it is so large that it would lose its resolution. */
	struct rect area = rect_round_out(is_oversize(extent->bounds)
	                                          ? rect_intersect(extent->bounds, parts.visible)
	                                          : extent->bounds);
	struct draw_quad quad = { .shape = area, .blend = state->blend };
	struct chain chain = emit_chain(walk, node);
	if (!rect_is_empty(area) && chain_has_passes(&chain))
		emit_measure_effects(&chain, node, &quad);
	bool may_be_anywhere = extent->is_deep && walk->view->has_perspective && !chain.pass_count;
	if (rect_is_empty(area) ||
	    !(may_be_anywhere || emit_is_in_view(walk, &quad, &state->transform))) {
		walk->list->culled += !rect_is_empty(extent->bounds);
		return;
	}

	if (chain.pass_count) {
		quad.paint = chain_emit(&chain, gather_parts(node, parts, &chain, area), false);
		emit_quad(walk, &quad, state, &state->transform, depth);
	} else {
		if (walk->keeps_all)
			parts.visible = area;
		parts.is_tapped = walk->probe && probe_meets(walk, &state->transform, &parts.tap);
		node_type_of(node)->list_parts(node, &parts);
	}
	if (walk->group && (moment.moving || moment.next_step))
		walk->approaching += view_may_show(walk->view, &state->transform, extent->bounds);
	count_drawn(walk, &moment);
}

bool emit_prepare(struct walk *walk, const struct node *node, const struct inherited *state)
{
	const struct node_type *type = node_type_of(node);
	if (!type->prepare)
		return true;
	struct extent extent;
	bool is_urgent = true;
	if (type->guess && type->guess(node, &extent) && list_is_empty(&node->object.effects)) {
		struct affine placed = state->transform;
		node_place_picture(node, extent.size.x, extent.size.y, &placed);
		struct draw_quad quad = { .shape = extent.bounds };
		if (!emit_is_in_view(walk, &quad, &placed)) {
			walk->list->culled++;
			return false;
		}
		quad.shape = rect_grow((struct rect){ 0, 0, extent.size.x, extent.size.y }, 1);
		is_urgent = emit_is_in_view(walk, &quad, &placed);
	}
	type->prepare(node, walk->list, is_urgent);
	return true;
}

void emit_leaf(struct walk *walk, const struct node *node, struct inherited *state)
{
	const struct node_type *type = node_type_of(node);
	struct extent extent = { 0 };
	if (type->measure && type->measure(node, walk->time, &extent))
		emit_parts(walk, node, state, &extent);
	else if (type->describe)
		emit_picture(walk, node, state);
	else if (type == &mesh_type)
		emit_mesh(walk, (const struct mesh *)node, state);
}
