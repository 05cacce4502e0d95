#ifndef SCENE_NODES_SPRITE_H
#define SCENE_NODES_SPRITE_H

#include "draw/sheet.h"
#include "scene/animation/animation.h"
#include "scene/core/node.h"
#include "scene/core/stage.h"
#include "scene/nodes/playhead.h"

#define MAX_FALLBACKS 64

/* How far a sprite is into what it plays. Zeroed, it has played since its stage began. */
struct playback {
	bool has_begun;
	struct playhead playhead; /* in nanoseconds of the sequence */
	double end;
	/* Optional: called as for an animation, when a sequence has run to its end. */
	void (*done)(const struct animation *animation, void *data);
	void *data;
};

struct sprite {
	struct node node;
	struct file_value image; /* has the content of whichever of its fallbacks was read */
	struct file_value atlas; /* a struct sheet_art */
	struct file_value palette;
	struct records *cycle; /* of struct cycle */
	struct records *clips; /* of struct clip */
	struct numbers_or_name frame;
	char *animation;
	double grid[2];
	int margin, spacing;
	double speed;
	double slice[4];
	double width, height;
	enum fit fit;
	enum repeat repeat;
	bool smooth, antialias, loop, playing;
	struct playback playback;
};

extern const struct node_type sprite_type;

/* For a type whose struct starts with a sprite. `properties` say where its picture comes from. */
#define SPRITE_TYPE(text, structure, properties) \
	.name = (text), .kind = OBJECT_NODE, .child_kinds = 1U << OBJECT_EFFECT, \
	.size = sizeof(structure), .tables = { node_properties, (properties), sprite_properties }, \
	.check = sprite_check, .weigh = sprite_weigh

extern const struct property sprite_properties[];
bool sprite_check(const struct object *object, struct error *error);
size_t sprite_weigh(const struct object *object);
void sprite_describe(const struct node *node, struct moment *moment, struct draw_quad *quad);
bool sprite_measure_panel(const struct node *node, int64_t time, struct extent *extent);
void sprite_list_panel(const struct node *node, struct parts *parts);

/* Fills in the sides of `size` that are NaN, so that it has the shape of `frame`. */
struct vec2 size_in_shape(struct vec2 size, struct rect frame);

#define FIT_ROW(structure) \
	{ \
		FIELD(structure, fit), CHOICE(fit_names), \
			.initial = { FIT_STRETCH }, \
			.help = "How the picture is scaled to its width and height" \
	}

/* For `describe`: fits the picture of a quad whose shape is the node's whole box. */
void fit_quad(const struct node *node, enum fit fit, struct draw_quad *quad);

/* The sprite's whole picture, its own or its atlas's first; or NULL. */
static inline struct image *sprite_picture(const struct sprite *sprite)
{
	const struct sheet_art *art = (const struct sheet_art *)sprite->atlas.content;
	return art ? art->parts.images.items[0] : image_from_resource(sprite->image.content);
}

static inline const struct sheet *sprite_sheet(const struct sprite *sprite)
{
	const struct sheet_art *art = (const struct sheet_art *)sprite->atlas.content;
	return art ? art->sheet : NULL;
}

/* The file that the client named for it, for messages. */
static inline const char *sprite_path(const struct sprite *sprite)
{
	if (sprite->image.fallback && sprite->image.content && sprite_picture(sprite)->path)
		return sprite_picture(sprite)->path;
	const char *path = sprite->atlas.path ? sprite->atlas.path : sprite->image.path;
	return path ? path : "its picture";
}

#endif
