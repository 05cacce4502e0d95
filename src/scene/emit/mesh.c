/* Places, culls and lights a mesh, and lists it as the quad around it. */
#include "scene/emit/mesh.h"

#include "draw/hash.h"
#include "scene/nodes/light3d.h"

/* What a draw call counts as, where a triangle is one step. */
#define STEPS_IN_PART 100
/* How far out of view a mesh's effects can still see it. */
#define EFFECT_REACH 64

static bool faces_camera(const struct node *node, const struct node *group)
{
	for (; node != group && node->object.type->kind == OBJECT_NODE;
	     node = (const struct node *)node->object.parent)
		if (node->billboard != BILLBOARD_NONE && !node_is_tilted(node))
			return true;
	return false;
}

/* From the model to the space of the walk. */
static struct affine transform_of(const struct walk *walk, const struct mesh *mesh,
                                  const struct inherited *state)
{
	struct affine axes = node_solid_axes(&mesh->node, walk->group), fit = mesh_fit(mesh);
	if (faces_camera(&mesh->node, walk->group)) {
		struct vec3 x = state->transform.x, y = state->transform.y;
		double depth = copysign(vec3_length(axes.z), affine_determinant(&axes));
		axes = (struct affine){ x, y, .z = vec3_scale(vec3_unit(vec3_cross(x, y)), depth) };
	}
	axes.origin = state->transform.origin;
	return affine_compose(&axes, &fit);
}

static struct draw_mesh place(const struct view *view, const struct mesh *mesh,
                              const struct affine *transform)
{
	struct affine projection = view->projection;
	if (!view->has_perspective) {
		projection.z.z = 1;
		projection.origin.z = 0;
	}
	return (struct draw_mesh){ .model = model_from_resource(mesh->model.content),
		                   .placement = affine_compose(&projection, transform),
		                   .has_perspective = view->has_perspective,
		                   .is_flat = mesh->shading == SHADING_FLAT,
		                   .is_smooth = mesh->smooth,
		                   .is_double_sided = mesh->double_sided };
}

/* As view_depth has it, for a depth of a placed mesh. A 2D camera goes by a node's `z` alone. */
static double sorting_depth(const struct walk *walk, const struct inherited *state, double depth)
{
	return walk->view->has_perspective ? depth - walk->view->projection.origin.z
	                                   : state->transform.origin.z;
}

static void light(struct walk *walk, const struct mesh *mesh, struct affine transform,
                  struct draw_mesh *placed)
{
	struct draw_list *list = walk->list;
	light3d_gather(list, &mesh->node);
	if (list->lights.count == 0) {
		/* From over the viewer's left shoulder. What faces them has its own colours. */
		struct vec3 right = walk->view->right, down = walk->view->down;
		struct draw_light lights[] = {
			{ LIGHT_AMBIENT, .color = { 0.52, 0.52, 0.52 } },
			{ LIGHT_DIRECTIONAL,
			  vec3_combine(vec3_combine(right, -0.36, down, -0.48), 1,
			               vec3_cross(right, down), -0.8),
			  .color = { 0.6, 0.6, 0.6 } },
		};
		mesh_light(placed, &transform, lights, LENGTH(lights));
		return;
	}
	if (walk->group) {
		struct affine group = group_world_transform(walk->group);
		transform = affine_compose(&group, &transform);
	}
	mesh_light(placed, &transform, list->lights.items, list->lights.count);
}

/* Gives the quad that stands for it, in white. */
static struct draw_quad add_mesh(struct draw_list *list, struct draw_mesh mesh, struct rect area)
{
	bool modes[] = { mesh.has_perspective, mesh.is_flat, mesh.is_smooth, mesh.is_double_sided };
	mesh.hash = HASH(HASH(HASH(mesh.model->serial, mesh.placement), mesh.lighting), modes);
	if (!rect_is_empty(mesh.skin_area))
		mesh.hash = hash_word(mesh.hash, list->pictures.items[mesh.skin].identity.hash);
	*array_push(&list->meshes) = mesh;
	list->steps += mesh.model->triangles + STEPS_IN_PART * mesh.model->parts.count;
	return (struct draw_quad){
		.shape = area,
		.paint = { FILL_MESH, COLOR_WHITE, .index = list->meshes.count - 1 },
		.smooth = true, /* so that its edges are not snapped */
	};
}

/* Where the view's own pixels are, at a depth that its volume holds. */
static struct affine screen_at(const struct view *view, double depth)
{
	double w = view->has_perspective ? CLAMP(depth, view->volume.near, view->volume.far) : 1;
	return (struct affine){ .x.x = w, .y.y = w, .origin.z = w };
}

static void show(struct walk *walk, struct draw_quad quad, const struct inherited *state,
                 double depth)
{
	struct view screen = *walk->view;
	screen.projection = screen_at(walk->view, depth);
	struct walk flat = *walk;
	flat.view = &screen;
	quad.blend = state->blend;
	emit_quad(&flat, &quad, state, &AFFINE_IDENTITY, sorting_depth(walk, state, depth));
}

/*
 * The mesh is drawn off screen as the view sees it. It then wears the chain's result, so that it
 * keeps its depth, and a quad behind it shows what the effects have drawn around it.
 */
static void show_through(struct walk *walk, struct draw_mesh *mesh, const struct inherited *state,
                         const struct chain *chain, struct draw_quad result,
                         const struct mesh_outline *outline)
{
	struct draw_list *list = walk->list;
	size_t picture = draw_list_begin_picture(list), view = draw_list_begin_view(list);
	struct draw_quad quad = add_mesh(list, *mesh, outline->area);
	quad.placement = screen_at(walk->view, outline->middle);
	draw_list_add(list, &quad, 0, 0);
	struct clip_volume volume = walk->view->volume;
	volume.area = outline->area;
	draw_list_end_view(list, view, &volume);
	result.paint = chain_emit(
		chain, emit_composed(chain, picture, outline->area, (struct color){ 0 }), false);

	double behind = outline->farthest * 1.002;
	if (mesh->has_perspective && state->blend == BLEND_NORMAL) {
		mesh->skin = result.paint.index;
		mesh->skin_area = outline->area;
		show(walk, add_mesh(list, *mesh, outline->area), state, behind);
	}
	show(walk, result, state, behind);
}

void emit_mesh(struct walk *walk, const struct mesh *mesh, const struct inherited *state)
{
	if (!mesh->model.content)
		return;
	struct rect seen = walk->view->volume.area;
	struct affine transform = transform_of(walk, mesh, state);
	struct draw_mesh placed = place(walk->view, mesh, &transform);
	struct mesh_outline outline = mesh_outline(&placed, &walk->view->volume);
	struct rect area = outline.area;
	if (!walk->keeps_all || MAX(area.width, area.height) > MAX_TEXTURE_SIZE)
		area = rect_intersect(area, rect_grow(seen, EFFECT_REACH));
	struct draw_quad result = { .shape = outline.area = rect_round_out(area) };
	struct chain chain = emit_chain(walk, &mesh->node);
	if (!rect_is_empty(outline.area) && chain_has_passes(&chain))
		emit_measure_effects(&chain, &mesh->node, &result);
	if (rect_is_empty(outline.area) ||
	    (!walk->keeps_all && rect_is_empty(rect_intersect(result.shape, seen)))) {
		walk->list->culled++;
		return;
	}

	light(walk, mesh, transform, &placed);
	if (chain.pass_count)
		show_through(walk, &placed, state, &chain, result, &outline);
	else
		show(walk, add_mesh(walk->list, placed, outline.area), state, outline.middle);
	walk->list->drawn++;
}

void probe_mesh(struct walk *walk, const struct mesh *mesh, const struct inherited *state)
{
	if (!mesh->model.content)
		return;
	struct affine transform = transform_of(walk, mesh, state);
	struct draw_mesh placed = place(walk->view, mesh, &transform);
	struct vec2 point = walk->probe->point;
	struct rect area = mesh_outline(&placed, &walk->view->volume).area;
	if (rect_is_empty(
		    rect_intersect(area, rect_grow((struct rect){ point.x, point.y, 0, 0 }, 1))))
		return;
	walk->list->steps += placed.model->triangles;
	double depth = mesh_depth_at(&placed, &walk->view->volume, point);
	if (isfinite(depth))
		probe_offer(walk->probe, &mesh->node, state->layer,
		            sorting_depth(walk, state, depth));
}
