#include "scene/stage.h"

#include "scene/camera.h"

static const char *const fit_names[] = {
	[FIT_INTEGER] = "integer",
	[FIT_CONTAIN] = "contain",
	[FIT_COVER] = "cover",
	[FIT_STRETCH] = "stretch",
	NULL,
};

static const struct property stage_properties[] = {
	{ FIELD(struct stage, width), INTEGER(1, MAX_TEXTURE_SIZE), .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Width of the canvas; by default the output's" },
	{ FIELD(struct stage, height), INTEGER(1, MAX_TEXTURE_SIZE), .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Height of the canvas; by default the output's" },
	{ FIELD(struct stage, background), COLOR(0, 0, 0, 255),
	  .help = "The colour behind it all" },
	{ FIELD(struct stage, fit), CHOICE(fit_names),
	  .help = "How the canvas is scaled to the output" },
	{ 0 },
};

const struct object_type stage_type = {
	.name = "stage",
	.help = "A canvas with its nodes and cameras",
	.kind = OBJECT_STAGE,
	.child_kinds = 1U << OBJECT_NODE | 1U << OBJECT_CAMERA,
	.size = sizeof(struct stage),
	.tables = { stage_properties },
};

struct stage *stage_create(const char *name, int width, int height)
{
	struct stage *stage = object_create(&stage_type, name);
	stage->width = width;
	stage->height = height;
	object_add(&stage->object, &camera2d_type, AUTOMATIC_CAMERA);
	return stage;
}

struct stage *stage_of(struct object *object)
{
	while (object && object->type != &stage_type)
		object = object->parent;
	return (struct stage *)object;
}
