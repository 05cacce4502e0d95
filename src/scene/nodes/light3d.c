#include "scene/nodes/light3d.h"

#include "scene/nodes/mesh.h"

#define MAX_STAGE_LIGHTS 64
#define MAX_LIGHT3D_INTENSITY 100

struct light3d {
	struct node node;
	enum light_kind kind;
	struct color color;
	double intensity, direction[3], range;
};

static const char *const kind_names[] = {
	[LIGHT_AMBIENT] = "ambient",
	[LIGHT_DIRECTIONAL] = "directional",
	[LIGHT_POINT] = "point",
	NULL,
};

static const struct property light3d_properties[] = {
	{ FIELD(struct light3d, kind), CHOICE(kind_names), .initial = { LIGHT_DIRECTIONAL },
	  .help = "Whether it comes from everywhere, from one direction, or from its position" },
	{ FIELD(struct light3d, color), COLOR(255, 255, 255, 255), .help = "Its colour" },
	{ FIELD(struct light3d, intensity), NUMBER(0, MAX_LIGHT3D_INTENSITY), .initial = { 1 },
	  .help = "At 1, a white light shows what faces it in its own colours" },
	{ FIELD(struct light3d, direction), COORDINATES(3), .initial = { 1, 2, 2 },
	  .help = "The way that a directional light shines: [0,1,0] is down" },
	{ FIELD(struct light3d, range), NUMBER(0, MAX_COORDINATE),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_ABOVE_MIN,
	  .help = "The distance over which a point light fades out. If unset, it does not fade" },
	{ 0 },
};

const struct node_type light3d_type = {
	.base = { .name = "light3d",
	          .help = "A light for the stage's meshes",
	          .kind = OBJECT_NODE,
	          .size = sizeof(struct light3d),
	          .tables = { node_properties, light3d_properties } },
	.hit_shape = HIT_NEVER,
};

static struct draw_light describe(const struct light3d *light, double alpha)
{
	struct color color = color_multiply(light->color, light->node.tint);
	struct draw_light described = {
		.kind = light->kind,
		.color = vec3_scale((struct vec3){ color.r, color.g, color.b },
		                    light->intensity * alpha * color.a / (255 * 255)),
	};
	if (light->kind == LIGHT_POINT) {
		described.place = node_world_transform(&light->node).origin;
		described.falloff = isnan(light->range) ? 0 : 1 / fmax(light->range, 1e-6);
	} else {
		struct affine axes = node_solid_axes(&light->node, NULL);
		described.place = vec3_scale(
			vec3_unit(affine_direction(&axes, vec3_from_numbers(light->direction))),
			-1);
	}
	return described;
}

static void gather(struct draw_list *list, const struct object *parent, double alpha)
{
	list_for_each(struct object, child, &parent->children, link) {
		const struct node *node = (const struct node *)child;
		list->steps++;
		if (child->type->kind != OBJECT_NODE || !node->visible)
			continue;
		if (child->type != &light3d_type.base)
			gather(list, child, alpha * node->alpha);
		else if (list->lights.count < MAX_STAGE_LIGHTS)
			*array_push(&list->lights) =
				describe((const struct light3d *)node, alpha * node->alpha);
	}
}

void light3d_gather(struct draw_list *list, const struct node *node)
{
	const struct object *stage = &node->object;
	while (stage->type->kind == OBJECT_NODE)
		stage = stage->parent;
	if (list->lit_stage == stage)
		return;
	list->lit_stage = stage;
	list->lights.count = 0;
	gather(list, stage, 1);
}
