/* Finds the node under a point by the walk that draws the stage, so the two cannot disagree. */
#include "scene/emit/hit.h"

#include "scene/core/camera.h"
#include "scene/effects/effect.h"
#include "scene/emit/mesh.h"
#include "scene/nodes/text.h"

/* Solves X = x W and Y = y W. A plane that is seen edge on gives no finite depth. */
static bool unplace(const struct clip_volume *volume, struct vec2 at,
                    const struct affine *placement, struct vec2 *point)
{
	struct vec3 across = placement->x, down = placement->y, origin = placement->origin;
	double a = across.x - at.x * across.z, b = down.x - at.x * down.z;
	double c = across.y - at.y * across.z, d = down.y - at.y * down.z;
	double e = at.x * origin.z - origin.x, f = at.y * origin.z - origin.y;
	double determinant = a * d - b * c;
	if (determinant == 0)
		return false;
	*point = (struct vec2){ (e * d - b * f) / determinant, (a * f - e * c) / determinant };
	double depth = affine_flat_point(placement, point->x, point->y).z;
	return depth >= volume->near && depth <= volume->far;
}

bool probe_meets(const struct walk *walk, const struct affine *transform, struct vec2 *point)
{
	struct affine placement = affine_compose(&walk->view->projection, transform);
	return unplace(&walk->view->volume, walk->probe->point, &placement, point);
}

static bool view_covers(const struct draw_list *list, const struct draw_view *view, struct vec2 at);

static bool picture_covers(const struct draw_list *list, const struct draw_picture *picture,
                           struct vec2 share)
{
	struct rect area = picture->area;
	struct vec2 at = { area.x + share.x * area.width, area.y + share.y * area.height };
	/* A second view is the mask of the first. */
	for (size_t i = 0; i < picture->view_count; i++)
		if (!view_covers(list, &list->picture_views.items[picture->first_view + i], at))
			return false;
	return true;
}

bool probe_image_covers(const struct image *image, struct rect source, struct vec2 share)
{
	struct vec2 at = { source.x + share.x * source.width, source.y + share.y * source.height };
	if (!rect_has((struct rect){ 0, 0, image->width, image->height }, at))
		return false;
	size_t x = (size_t)(at.x * image->stored_width / image->width);
	size_t y = (size_t)(at.y * image->stored_height / image->height);
	x = MIN(x, (size_t)image->stored_width - 1);
	y = MIN(y, (size_t)image->stored_height - 1);
	return image->pixels[4 * (y * (size_t)image->stored_width + x) + 3] > 0;
}

/* What only the GPU knows, such as an effect's result, counts as solid. */
static bool quad_covers(const struct draw_list *list, const struct draw_quad *quad,
                        struct vec2 point)
{
	const struct paint *paint = &quad->paint;
	struct vec2 share = { (point.x - quad->shape.x) / quad->shape.width,
		              (point.y - quad->shape.y) / quad->shape.height };
	if (!rect_has(quad->shape, point) || paint->color.a == 0 ||
	    (quad->is_triangle && share.y > share.x))
		return false;
	if (quad->repeat)
		share = (struct vec2){ fmod(share.x * quad->tiles.x, 1),
			               fmod(share.y * quad->tiles.y, 1) };
	if (paint->fill == FILL_LIGHT)
		return hypot(share.x - 0.5, share.y - 0.5) < 0.5;
	if (paint->fill == FILL_PICTURE)
		return picture_covers(list, &list->pictures.items[paint->index], share);
	return paint->fill != FILL_IMAGE || !paint->image->pixels ||
	       probe_image_covers(paint->image, paint->source, share);
}

static bool view_covers(const struct draw_list *list, const struct draw_view *view, struct vec2 at)
{
	for (size_t i = 0; i < view->count; i++) {
		const struct draw_quad *quad = draw_view_quad(list, view, i);
		struct vec2 point;
		if ((!quad->clip || draw_clip_has(draw_quad_clip(list, quad), at)) &&
		    unplace(&view->volume, at, &quad->placement, &point) &&
		    quad_covers(list, quad, point))
			return true;
	}
	return false;
}

bool probe_is_covered(const struct walk *walk)
{
	const struct draw_list *list = walk->list;
	return view_covers(list, &list->views.items[list->views.count - 1], walk->probe->point);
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
		if (unplace(&walk->view->volume, walk->probe->point, &quad->placement, &point) &&
		    rect_has(quad->shape, point))
			probe_offer(walk->probe, node, key->layer, key->depth);
	}
	draw_list_rewind(list, &mark);
}

void probe_leaf(struct walk *walk, const struct node *node, struct inherited *state)
{
	if (node_type_of(node) == &mesh_type)
		probe_mesh(walk, (const struct mesh *)node, state);
	else if (node_type_of(node)->hit_shape == HIT_BOX)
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
		if (!effect_is_for_output(effect))
			continue;
		const struct property *row = property_find_in(effect->type->tables, "curvature");
		bool bends = row && !effect_type_of(effect)->is_own;
		*curvature = bends ? property_get(row, effect).numbers[0] : 0;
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
