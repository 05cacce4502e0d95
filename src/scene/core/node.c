#include "scene/core/node.h"

#include "scene/effects/effect.h"

#define MAX_SCALE 1e5
#define MAX_LAYER 1e7

static const char *const blend_names[] = {
	[BLEND_NORMAL] = "normal",
	[BLEND_ADD] = "add",
	[BLEND_MULTIPLY] = "multiply",
	[BLEND_SCREEN] = "screen",
	NULL,
};

const char *const billboard_names[] = {
	[BILLBOARD_NONE] = "none",
	[BILLBOARD_FULL] = "full",
	[BILLBOARD_UPRIGHT] = "upright",
	NULL,
};

const struct property node_properties[] = {
	{ FIELD(struct node, x), COORDINATE, .help = "Position of the anchor, rightwards" },
	{ FIELD(struct node, y), COORDINATE, .help = "Position of the anchor, downwards" },
	{ FIELD(struct node, z), COORDINATE, .help = "Depth, away from the viewer" },
	{ FIELD(struct node, layer), INTEGER(-MAX_LAYER, MAX_LAYER),
	  .help = "Higher layers draw on top, whatever their depth" },
	ANCHOR_ROW(0),
	{ FIELD(struct node, scale), NUMBERS(2, -MAX_SCALE, MAX_SCALE),
	  .flags = PROPERTY_UNIFORM | PROPERTY_SHOWN_AS_ONE, .initial = { 1, 1 },
	  .help = "One factor, or one for each axis" },
	{ FIELD(struct node, rotation), COORDINATE, .help = "Degrees, clockwise" },
	{ FIELD(struct node, tilt_x), COORDINATE,
	  .help = "Degrees that its top leans away; 90 lays it flat, as a floor" },
	{ FIELD(struct node, tilt_y), COORDINATE,
	  .help = "Degrees that it turns about the vertical, as a camera's yaw does" },
	BILLBOARD_ROW(BILLBOARD_NONE),
	{ FIELD(struct node, parallax), NUMBERS(2, -MAX_SCALE, MAX_SCALE),
	  .flags = PROPERTY_UNIFORM | PROPERTY_SHOWN_AS_ONE, .initial = { 1, 1 },
	  .help = "How fast a 2D camera scrolls it: 0 stands still, 1 is with the world" },
	{ FIELD(struct node, flip_x), .type = PROPERTY_BOOLEAN,
	  .help = "Mirror left to right, in place" },
	{ FIELD(struct node, flip_y), .type = PROPERTY_BOOLEAN,
	  .help = "Mirror top to bottom, in place" },
	{ FIELD(struct node, alpha), NUMBER(0, 1), .initial = { 1 }, .help = "Opacity" },
	{ FIELD(struct node, tint), COLOR(255, 255, 255, 255), .help = "Multiplies every colour" },
	{ FIELD(struct node, blend), CHOICE(blend_names),
	  .help = "How it mixes with what is under it" },
	{ FIELD(struct node, visible), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Whether it and its children are drawn" },
	{ FIELD(struct node, floating), .type = PROPERTY_BOOLEAN,
	  .help = "Use canvas coordinates and draw over the world, as a HUD does" },
	{ FIELD(struct node, backdrop), .type = PROPERTY_BOOLEAN,
	  .help = "Travel with a 3D camera's eye, and so never come nearer, as a sky does" },
	{ FIELD(struct node, fog), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Whether a 3D camera's fog covers it and its children" },
	{ FIELD(struct node, tappable), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Whether taps stop at it and its children, or go through to what is under them" },
	{ FIELD(struct node, on_tap), .type = PROPERTY_BINDING, .flags = PROPERTY_OPTIONAL,
	  .help = "A request, or a list, to run when it or a node in it is tapped" },
	EFFECTS_ROW,
	{ FIELD(struct node, effect_resolution), NUMBER(1.0 / 64, 16), .initial = { 1 },
	  .help = "Texels for each of its own pixels, in its chain of effects" },
	{ 0 },
};

struct affine node_flat_transform(const struct node *node)
{
	struct affine transform = AFFINE_IDENTITY;
	transform.origin = (struct vec3){ node->x, node->y, node->z };
	axes_turn(&transform.x, &transform.y, node->rotation);
	transform.x = vec3_scale(transform.x, node->scale[0]);
	transform.y = vec3_scale(transform.y, node->scale[1]);
	return transform;
}

struct affine node_tilt(const struct node *node, const struct affine *flat)
{
	struct affine axes = AFFINE_IDENTITY;
	axes_turn(&axes.z, &axes.x, node->tilt_y);
	axes_turn(&axes.z, &axes.y, node->tilt_x);
	struct affine tilted = affine_compose(&axes, flat);
	tilted.origin = flat->origin;
	return tilted;
}

struct affine node_world_transform(const struct node *node)
{
	struct affine flat = node_flat_transform(node), local = node_tilt(node, &flat);
	if (node->floating || node->object.parent->type->kind != OBJECT_NODE)
		return local;
	struct affine outer = group_world_transform((const struct node *)node->object.parent);
	return affine_compose(&outer, &local);
}

struct affine group_world_transform(const struct node *group)
{
	struct affine transform = node_world_transform(group);
	node_place_picture(group, 0, 0, &transform);
	return transform;
}

void node_place_picture(const struct node *node, double width, double height,
                        struct affine *transform)
{
	transform->origin = affine_flat_point(transform, (node->flip_x - node->anchor[0]) * width,
	                                      (node->flip_y - node->anchor[1]) * height);
	if (node->flip_x)
		transform->x = vec3_scale(transform->x, -1);
	if (node->flip_y)
		transform->y = vec3_scale(transform->y, -1);
}

static const struct property rect_properties[] = {
	{ FIELD(struct rect_node, width), NUMBER(0, MAX_COORDINATE), .help = "Width" },
	{ FIELD(struct rect_node, height), NUMBER(0, MAX_COORDINATE), .help = "Height" },
	{ FIELD(struct rect_node, color), COLOR(255, 255, 255, 255), .help = "Fill colour" },
	{ 0 },
};

static void describe_rect(const struct node *node, struct moment *moment, struct draw_quad *quad)
{
	const struct rect_node *rect = (const struct rect_node *)node;
	quad->shape = (struct rect){ 0, 0, rect->width, rect->height };
	quad->paint.color = rect->color;
}

const struct node_type rect_type = {
	.base = { NODE_TYPE("rect", struct rect_node, rect_properties),
	          .help = "A rectangle of one colour" },
	.describe = describe_rect,
};
