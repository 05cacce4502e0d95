#include "scene/core/stage.h"

#include <string.h>

#include "scene/core/camera.h"
#include "scene/effects/effect.h"

const char *const fit_names[] = {
	[FIT_INTEGER] = "integer",
	[FIT_CONTAIN] = "contain",
	[FIT_COVER] = "cover",
	[FIT_STRETCH] = "stretch",
	NULL,
};

const char *const camera_class_names[] = { [CAMERA_2D] = "2d", [CAMERA_3D] = "3d", NULL };

void stage_list_add(struct list *nodes, struct list *link)
{
	if (!nodes->next)
		list_init(nodes);
	stage_list_remove(link);
	list_append(nodes, link);
}

void stage_list_remove(struct list *link)
{
	if (link->next)
		list_remove(link);
}

static void stage_finish(struct object *object)
{
	struct stage *stage = (struct stage *)object;
	if (stage->has_autoplay)
		list_remove(&stage->new_autoplays);
	stage_list_remove(&stage->masked);
	stage_list_remove(&stage->trails);
	free(stage->file);
}

const struct property stage_properties[] = {
	{ FIELD(struct stage, width), INTEGER(1, MAX_TEXTURE_SIZE), .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Width of the canvas; by default the output's" },
	{ FIELD(struct stage, height), INTEGER(1, MAX_TEXTURE_SIZE), .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Height of the canvas; by default the output's" },
	{ FIELD(struct stage, background), COLOR(0, 0, 0, 255),
	  .help = "The colour behind it all; an overlay has none unless it is given" },
	{ FIELD(struct stage, fit), CHOICE(fit_names),
	  .help = "How the canvas is scaled to the output" },
	{ FIELD(struct stage, palette), PALETTE, .flags = PROPERTY_OPTIONAL,
	  .help = "The colours of an indexed8 output: a list of up to 256, or a palette file" },
	{ FIELD(struct stage, dither), .type = PROPERTY_BOOLEAN, .flags = PROPERTY_FROM_CONTEXT,
	  .help = "Mix the colours that the output lacks from those it has, in a fixed pattern; by "
	          "default only in photographs and video" },
	{ FIELD(struct stage, ambient), COLOR(255, 255, 255, 255),
	  .help = "The light where no light reaches; white is no darkness" },
	{ FIELD(struct stage, camera_class), CHOICE(camera_class_names), .flags = PROPERTY_OPTIONAL,
	  .help = "The kind of camera it gets if it lists none; by default the daemon's" },
	{ .name = "cameras",
	  .type = PROPERTY_LIST,
	  .flags = PROPERTY_CHILDREN,
	  .help = "Its own cameras, in drawing order, each with a name, a type and properties" },
	EFFECTS_ROW,
	{ FIELD(struct stage, on), .type = PROPERTY_BINDING,
	  .flags = PROPERTY_OPTIONAL | PROPERTY_BY_TRIGGER,
	  .help = "A request, or a list, for each of a button, a key, tap, idle and wake" },
	{ FIELD(struct stage, idle_ms), DURATION, .flags = PROPERTY_OPTIONAL,
	  .help = "Time without input until idle while it shows; 0 is never, null the daemon's" },
	{ 0 },
};

static void stage_changed(struct object *object, const struct object_change *change)
{
	struct stage *stage = (struct stage *)object;
	const char *name = change->property ? change->property->name : "";
	if (strcmp(name, "width") == 0)
		stage->followed_width = 0;
	if (strcmp(name, "height") == 0)
		stage->followed_height = 0;
	bool *is_given = strcmp(name, "dither") == 0       ? &stage->has_dither
	                 : strcmp(name, "background") == 0 ? &stage->has_background
	                                                   : NULL;
	if (is_given && !*is_given) {
		*is_given = true;
		stage->revision++;
	}
}

const struct object_type stage_type = {
	STAGE_TYPE(struct stage),
	.help = "A canvas with its nodes and cameras",
	.child_kinds = 1U << OBJECT_NODE | 1U << OBJECT_CAMERA | 1U << OBJECT_EFFECT,
	.finish = stage_finish,
	.changed = stage_changed,
};

struct vec2 fit_scale(enum fit fit, struct vec2 size, struct vec2 room)
{
	struct vec2 stretch = { room.x / size.x, room.y / size.y };
	if (fit == FIT_STRETCH)
		return stretch;
	double scale = fit == FIT_COVER ? MAX(stretch.x, stretch.y) : MIN(stretch.x, stretch.y);
	if (fit == FIT_INTEGER && scale > 1)
		scale = floor(scale);
	return (struct vec2){ scale, scale };
}

struct rect stage_area_on(const struct stage *stage, const struct stage *bottom)
{
	struct vec2 size = { stage->width, stage->height },
		    room = { bottom->width, bottom->height };
	struct vec2 scale = fit_scale(stage->fit, size, room);
	size = (struct vec2){ size.x * scale.x, size.y * scale.y };
	return (struct rect){ floor((room.x - size.x) / 2), floor((room.y - size.y) / 2), size.x,
		              size.y };
}

void *stage_create(const struct object_type *type, const char *name, int width, int height)
{
	struct stage *stage = object_create(type, name);
	stage->width = width;
	stage->height = height;
	camera_make_automatic(object_add(&stage->object, &camera2d_type.base, AUTOMATIC_CAMERA));
	return stage;
}

/* A side that is no longer as it was taken has been animated. */
static bool follow(int *side, int *followed, int wanted)
{
	if (*side != *followed || *side == wanted)
		return false;
	*side = *followed = wanted;
	return true;
}

void stage_follow_output(struct stage *stage, int width, int height)
{
	while (MAX(width, height) > MAX_TEXTURE_SIZE) {
		width = (width + 1) / 2;
		height = (height + 1) / 2;
	}
	bool resized = follow(&stage->width, &stage->followed_width, width);
	resized |= follow(&stage->height, &stage->followed_height, height);
	stage->revision += resized;
	if (resized)
		cameras_advance(stage, 0);
}

struct stage *stage_of(struct object *object)
{
	while (object && object->type->kind != OBJECT_STAGE)
		object = object->parent;
	return (struct stage *)object;
}

struct object *stage_find(const struct stage *stage, const char *path, struct error *error)
{
	size_t length = strlen(stage->object.name);
	struct object *object = NULL;
	if (strncmp(path, stage->object.name, length) == 0 && path[length] == '/') {
		object = object_find(&stage->object, path + length + 1, strlen(path + length + 1),
		                     error);
		error = NULL;
	}
	if (!object)
		object = object_find(&stage->object, path, strlen(path), error);
	return object;
}

struct object *stage_find_near(const struct object *object, const char *path, struct error *error)
{
	const struct stage *stage = stage_of((struct object *)object);
	if (!stage)
		return NULL;
	for (const struct object *from = object; from->type->kind == OBJECT_NODE;
	     from = from->parent) {
		struct object *found = object_find(from, path, strlen(path), NULL);
		if (found && found != object)
			return found;
	}
	return stage_find(stage, path, error);
}
