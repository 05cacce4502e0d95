#include "scene/core/node.h"

#define MAX_INTENSITY 100

struct light {
	struct node node;
	double radius[2];
	struct color color;
	double intensity;
};

static const struct property light_properties[] = {
	{ FIELD(struct light, radius), NUMBERS(2, 0, MAX_COORDINATE),
	  .flags = PROPERTY_UNIFORM | PROPERTY_SHOWN_AS_ONE, .initial = { 64, 64 },
	  .help = "How far it reaches: one distance, or one for each axis" },
	{ FIELD(struct light, color), COLOR(255, 255, 255, 255), .help = "Its colour" },
	{ FIELD(struct light, intensity), NUMBER(0, MAX_INTENSITY), .initial = { 1 },
	  .help = "Brightness at the centre. Above 1 the full light reaches farther out" },
	ANCHOR_ROW(0.5),
	BILLBOARD_ROW(BILLBOARD_FULL),
	{ 0 },
};

static void describe_light(const struct node *node, struct moment *moment, struct draw_quad *quad)
{
	const struct light *light = (const struct light *)node;
	if (light->intensity < 1.0 / 512)
		return;
	quad->paint.fill = FILL_LIGHT;
	quad->shape = (struct rect){ 0, 0, 2 * light->radius[0], 2 * light->radius[1] };
	quad->paint.color = light->color;
	quad->intensity = (float)light->intensity;
	quad->blend = BLEND_SCREEN;
}

const struct node_type light_type = {
	.base = { .name = "light",
	          .help = "An ellipse of light that cuts into the stage's ambient darkness",
	          .kind = OBJECT_NODE,
	          .size = sizeof(struct light),
	          .tables = { node_properties, light_properties } },
	.describe = describe_light,
};
