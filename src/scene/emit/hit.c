/* Finds the node under a point by the walk that draws the stage, so the two cannot disagree. */
#include "scene/emit/hit.h"

#include "scene/core/camera.h"
#include "scene/effects/effect.h"
#include "scene/emit/emit.h"
#include "scene/nodes/text.h"

static bool is_within(double value, double start, double size)
{
	return value >= start && value < start + size;
}

static bool rect_has(struct rect rect, struct vec2 point)
{
	return is_within(point.x, rect.x, rect.width) && is_within(point.y, rect.y, rect.height);
}

/* Solves X = x W and Y = y W. A plane that is seen edge on gives no finite depth. */
static bool unplace(const struct walk *walk, const struct affine *placement, struct vec2 *point)
{
	struct vec2 at = walk->probe->point;
	struct vec3 across = placement->x, down = placement->y, origin = placement->origin;
	double a = across.x - at.x * across.z, b = down.x - at.x * down.z;
	double c = across.y - at.y * across.z, d = down.y - at.y * down.z;
	double e = at.x * origin.z - origin.x, f = at.y * origin.z - origin.y;
	double determinant = a * d - b * c;
	if (determinant == 0)
		return false;
	*point = (struct vec2){ (e * d - b * f) / determinant, (a * f - e * c) / determinant };
	double depth = affine_flat_point(placement, point->x, point->y).z;
	return depth >= walk->view->volume.near && depth <= walk->view->volume.far;
}

bool probe_meets(const struct walk *walk, const struct affine *transform, struct vec2 *point)
{
	struct affine placement = affine_compose(&walk->view->projection, transform);
	return unplace(walk, &placement, point);
}

void probe_offer(struct probe *probe, const struct node *node, int64_t layer, double depth)
{
	if (!probe->node || (layer != probe->layer ? layer > probe->layer : depth <= probe->depth))
		*probe = (struct probe){ probe->point, node, layer, depth };
}

static void probe_box(struct walk *walk, const struct node *node, const struct inherited *state)
{
	const struct node_type *type = node_type_of(node);
	struct draw_quad quad = { 0 };
	struct extent extent = { 0 };
	if (type->measure && type->measure(node, walk->time, &extent)) {
		quad.shape = (struct rect){ 0, 0, extent.size.x, extent.size.y };
	} else if (type->describe) {
		struct moment moment = { .time = walk->time };
		type->describe(node, &moment, &quad);
		extent = (struct extent){ .size = { quad.shape.width, quad.shape.height },
			                  .bounds = quad.shape,
			                  .steps = moment.steps };
	}
	walk->list->steps += extent.steps;
	if (rect_is_empty(quad.shape))
		return;

	struct affine transform = state->transform;
	node_place_picture(node, extent.size.x, extent.size.y, &transform);
	struct vec2 point;
	if (emit_is_in_view(walk, &quad, &transform) && probe_meets(walk, &transform, &point) &&
	    rect_has(quad.shape, point))
		probe_offer(walk->probe, node, state->layer,
		            emit_depth(walk, node, state, &transform,
		                       quad.repeat ? quad.shape : extent.bounds));
}

static void probe_parts(struct walk *walk, const struct node *node, struct inherited *state)
{
	struct draw_list *list = walk->list, mark = *list;
	emit_leaf(walk, node, state);
	for (size_t i = mark.open_keys.count; i < list->open_keys.count; i++) {
		const struct draw_key *key = &list->open_keys.items[i];
		const struct draw_quad *quad = &list->quads.items[key->quad];
		struct vec2 point;
		if (unplace(walk, &quad->placement, &point) && rect_has(quad->shape, point))
			probe_offer(walk->probe, node, key->layer, key->depth);
	}
	draw_list_rewind(list, &mark);
}

void probe_leaf(struct walk *walk, const struct node *node, struct inherited *state)
{
	if (node_type_of(node)->hit_shape == HIT_BOX)
		probe_box(walk, node, state);
	else if (node_type_of(node)->hit_shape == HIT_PARTS)
		probe_parts(walk, node, state);
}

static const struct node *hit_in_view(const struct stage *stage, const struct view *view,
                                      bool floating, struct vec2 point)
{
	/* Texts that frames have put off are tapped as they are drawn. */
	struct draw_list scratch = { .picture_scale = 1, .may_put_off = texts_are_queued() };
	struct probe probe = { .point = point };
	emit_nodes(&(struct walk){ &scratch, view, .floating = floating, .probe = &probe }, stage);
	draw_list_finish(&scratch);
	return probe.node;
}

const struct node *stage_hit(const struct stage *stage, struct vec2 point)
{
	if (!rect_has(stage_canvas(stage), point))
		return NULL;
	struct view view;
	view_init_flat(&view, stage_canvas(stage));
	const struct node *node = hit_in_view(stage, &view, true, point);
	if (node)
		return node;

	/* A camera paints the background over those before it. */
	const struct camera *last = NULL;
	camera_for_each(camera, stage)
		if (rect_has(camera_viewport(camera), point))
			last = camera;
	if (!last)
		return NULL;
	camera_view(last, &view);
	return hit_in_view(stage, &view, false, point);
}

/* The last effect on the whole output is the one that is drawn. */
static void find_curvature(const struct object *owner, double *curvature)
{
	list_for_each(struct object, effect, &owner->effects, link) {
		if (!effect_type_of(effect)->shader.whole_output)
			continue;
		const struct property *row = property_find_in(effect->type->tables, "curvature");
		*curvature = row ? property_get(row, effect).numbers[0] : 0;
	}
}

static double curvature_of(const struct stage *stage)
{
	double curvature = 0;
	camera_for_each(camera, stage)
		if (!rect_is_empty(rect_intersect(camera_viewport(camera), stage_canvas(stage))))
			find_curvature(&camera->object, &curvature);
	find_curvature(&stage->object, &curvature);
	return curvature;
}

/* As in the effect's shader. Beyond the glass it grows no more, so that it can be undone. */
static struct vec2 bulge_at(const struct stage *stage, double curvature, struct vec2 point)
{
	double u = CLAMP(point.x / stage->width - 0.5, -0.5, 0.5);
	double v = CLAMP(point.y / stage->height - 0.5, -0.5, 0.5);
	double bulge = 0.6 * curvature * u * v;
	return (struct vec2){ bulge * v * stage->width, bulge * u * stage->height };
}

struct vec2 stage_undo_curvature(const struct stage *stage, struct vec2 point)
{
	struct vec2 bulge = bulge_at(stage, curvature_of(stage), point);
	return (struct vec2){ point.x + bulge.x, point.y + bulge.y };
}

struct vec2 stage_apply_curvature(const struct stage *stage, struct vec2 point)
{
	double curvature = curvature_of(stage);
	struct vec2 place = point;
	/* Each round leaves less than half of the error. */
	for (int i = 0; i < 32; i++) {
		struct vec2 bulge = bulge_at(stage, curvature, place);
		place = (struct vec2){ point.x - bulge.x, point.y - bulge.y };
	}
	return place;
}
