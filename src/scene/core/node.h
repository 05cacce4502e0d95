#ifndef SCENE_CORE_NODE_H
#define SCENE_CORE_NODE_H

#include "draw/list.h"
#include "scene/core/object.h"

enum billboard {
	BILLBOARD_NONE,
	BILLBOARD_FULL,
	BILLBOARD_UPRIGHT,
};

struct node {
	struct object object;
	double x, y, z;
	double anchor[2], scale[2], parallax[2];
	double rotation, tilt_x, tilt_y;
	double alpha, effect_resolution;
	struct color tint;
	int layer;
	enum blend blend;
	enum billboard billboard;
	bool flip_x, flip_y, visible, floating, backdrop, fog, tappable;
	struct resource *on_tap;
	uint64_t mask_in; /* the last walk that found it to be a group's mask */
};

/* The time at which a node is drawn, and its answer to when it must be drawn again. */
struct moment {
	int64_t time;         /* the stage's */
	int64_t next_step;    /* until which it holds still, or 0; see note_step */
	bool moving;          /* it changes all the time */
	size_t steps;         /* what finding that out cost, as a draw list counts */
	const char *lacks;    /* the file that there was no memory to draw from, if any */
	struct frame_cue cue; /* for a picture that is streamed */
};

struct extent {
	struct vec2 size;   /* what the anchor and flips go by */
	struct rect bounds; /* around all that it draws */
	size_t steps;       /* what measuring cost, as a draw list counts */
	bool is_deep;       /* its parts leave its plane, and each has its own depth */
};

struct parts;

/* What a tap must be on. */
enum hit_shape {
	HIT_BOX,   /* its rectangle, clear pixels included */
	HIT_PARTS, /* one of its quads */
	HIT_NEVER,
};

struct node_type {
	struct object_type base;
	enum hit_shape hit_shape;
	/*
	 * Fills in what the node looks like, with its top left at the origin. `quad` starts as
	 * plain white, with straight alpha. NULL for a node that is never one quad.
	 */
	void (*describe)(const struct node *node, struct moment *moment, struct draw_quad *quad);
	/*
	 * For a node that takes work before it can be measured. If there is any to do, `guess`, if
	 * the type has one, may give an extent that surely holds it. Unless that is out of view,
	 * `prepare` follows. It is not urgent if only what spills out of the node's box could be
	 * seen.
	 */
	bool (*guess)(const struct node *node, struct extent *extent);
	void (*prepare)(const struct node *node, struct draw_list *list, bool is_urgent);
	/* For a node that can be many quads. If `measure` returns false, `describe` draws it. */
	bool (*measure)(const struct node *node, int64_t time, struct extent *extent);
	void (*list_parts)(const struct node *node, struct parts *parts);
};

struct rect_node {
	struct node node;
	double width, height;
	struct color color;
};

extern const struct property node_properties[];
extern const struct node_type group_type, rect_type, light_type;
extern const char *const billboard_names[];

/* The `base` of a node that is drawn, and can have effects. */
#define NODE_TYPE(text, structure, properties) \
	.name = (text), .kind = OBJECT_NODE, .child_kinds = 1U << OBJECT_EFFECT, \
	.size = sizeof(structure), .tables = { node_properties, (properties) }

/* Rows of node_properties that a type repeats in its own table, to give them another default. */
#define ANCHOR_ROW(share) \
	{ \
		FIELD(struct node, anchor), COORDINATES(2), \
			.flags = PROPERTY_UNIFORM, .initial = { (share), (share) }, \
			.help = "The point to place, scale and turn by: [0,0] is top left, [1,1] " \
				"bottom right" \
	}
#define BILLBOARD_ROW(choice) \
	{ \
		FIELD(struct node, billboard), CHOICE(billboard_names), \
			.initial = { (choice) }, \
			.help = "Whether it turns to face a 3D camera, unless it is tilted" \
	}

static inline const struct node_type *node_type_of(const struct node *node)
{
	return (const struct node_type *)node->object.type;
}

static inline bool node_is_tilted(const struct node *node)
{
	return node->tilt_x != 0 || node->tilt_y != 0;
}

/* From the node's space, where its anchor is the origin, to its parent's, but for its tilt. */
struct affine node_flat_transform(const struct node *node);
/* The same with the tilt. */
struct affine node_tilt(const struct node *node, const struct affine *flat);
/* From the node's space to the world, as no camera in particular sees it. */
struct affine node_world_transform(const struct node *node);
/* The same from the space of a group's children, which its flips mirror. */
struct affine group_world_transform(const struct node *group);
/* Moves and mirrors `transform` so that its origin is the top left of a picture of this size. */
void node_place_picture(const struct node *node, double width, double height,
                        struct affine *transform);

#endif
