/* Turns a stage into a draw list. */
#include "scene/camera.h"
#include "scene/node.h"
#include "scene/stage.h"

/* One walk over the stage: through a camera, or for the floating nodes. */
struct pass {
	struct draw_list *list;
	struct view view;
	bool floating;
	bool met_floating;
};

/* What a node takes over from the groups around it. */
struct inherited {
	struct affine transform;
	struct color tint;
	double alpha;
	int64_t layer;
	enum blend blend;
	bool floating;
};

static void emit_picture(struct pass *pass, const struct node *node, const struct inherited *state)
{
	struct draw_quad quad = { .color = COLOR_WHITE, .blend = state->blend };
	node_type_of(node)->describe(node, &quad);
	if (rect_is_empty(quad.shape))
		return;

	struct affine transform = state->transform;
	node_place_picture(node, quad.shape.width, quad.shape.height, &transform);
	if (!view_may_show(&pass->view, &transform, quad.shape)) {
		pass->list->culled++;
		return;
	}
	quad.placement = affine_compose(&pass->view.projection, &transform);
	quad.color = color_premultiply(color_multiply(quad.color, state->tint), state->alpha);
	draw_list_add(pass->list, &quad, state->layer, state->transform.origin.z);
	pass->list->drawn++;
}

static void emit_children(struct pass *pass, const struct object *parent,
                          const struct inherited *state);

static void emit_node(struct pass *pass, const struct node *node, const struct inherited *outer)
{
	if (!node->visible || node->alpha == 0)
		return;
	pass->met_floating |= node->floating;
	if (node->floating && !pass->floating)
		return;

	struct affine transform = node_transform(node);
	bool leaves_world = node->floating && !outer->floating;
	struct inherited state = {
		.transform =
			leaves_world ? transform : affine_compose(&outer->transform, &transform),
		.tint = color_multiply(outer->tint, node->tint),
		.alpha = outer->alpha * node->alpha,
		.layer = outer->layer + node->layer,
		.blend = node->blend == BLEND_NORMAL ? outer->blend : node->blend,
		.floating = outer->floating || node->floating,
	};
	if (!node_type_of(node)->describe) {
		node_place_picture(node, 0, 0, &state.transform);
		emit_children(pass, &node->object, &state);
	} else if (state.floating == pass->floating) {
		emit_picture(pass, node, &state);
	}
}

static void emit_children(struct pass *pass, const struct object *parent,
                          const struct inherited *state)
{
	list_for_each(struct object, child, &parent->children, link)
		if (child->type->kind == OBJECT_NODE)
			emit_node(pass, (const struct node *)child, state);
}

static void emit_pass(struct pass *pass, const struct stage *stage)
{
	struct inherited state = { .transform = AFFINE_IDENTITY, .tint = COLOR_WHITE, .alpha = 1 };
	draw_list_begin_view(pass->list, &pass->view.volume);
	emit_children(pass, &stage->object, &state);
	draw_list_end_view(pass->list);
}

void stage_emit(const struct stage *stage, struct draw_list *list)
{
	draw_list_reset(list, stage->width, stage->height, stage->background);
	struct pass pass = { .list = list };
	list_for_each(struct object, child, &stage->object.children, link) {
		if (child->type->kind == OBJECT_CAMERA) {
			camera_view((const struct camera *)child, &pass.view);
			emit_pass(&pass, stage);
		}
	}
	if (pass.met_floating) {
		pass.floating = true;
		view_init_2d(&pass.view, stage_canvas(stage), (struct vec2){ 0, 0 });
		emit_pass(&pass, stage);
	}
}
