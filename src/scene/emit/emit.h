#ifndef SCENE_EMIT_EMIT_H
#define SCENE_EMIT_EMIT_H

#include "camera/view.h"
#include "scene/core/group.h"
#include "scene/core/stage.h"
#include "scene/effects/chain.h"

/* The topmost node so far under one point of a view. */
struct probe {
	struct vec2 point;
	const struct node *node;
	int64_t layer;
	double depth;
};

/* One walk over a stage, which adds some of its nodes to the draw list's open view. */
struct walk {
	struct draw_list *list;
	const struct view *view;
	const struct node *group;     /* whose off-screen picture the view is, or NULL */
	bool floating;                /* takes the floating nodes, and not the world's */
	bool lights;                  /* takes the lights, and not the other nodes */
	bool keeps_all;               /* culls nothing, as the view only limits what repeats */
	const struct draw_clip *clip; /* of the groups around, within the open view; or NULL */
	int masks;       /* how many it is inside of. There it takes every kind of node */
	uint64_t number; /* for a node's `mask_in` */
	bool met_floating;
	unsigned approaching; /* nodes that may yet draw in view, whatever they draw now */
	int64_t time;
	struct probe *probe; /* if set, the walk looks for a node, and its list is scratch */
};

/* What a node takes over from the groups around it. */
struct inherited {
	struct affine transform;
	struct vec2 across, down; /* its axes if nothing were tilted, for billboards to use */
	struct vec2 parallax;
	struct color tint;
	double alpha;
	int64_t layer;
	enum blend blend;
	bool floating, backdrop, fogless;
};

#define WHOLE_WORLD rect_grow((struct rect){ 0 }, MAX_WORLD_EXTENT)

void emit_nodes(struct walk *walk, const struct stage *stage);
void emit_children(struct walk *walk, const struct object *parent, const struct inherited *state);
/* The same through the group's clip and mask. `state` is the group's own. */
void emit_cut(struct walk *walk, const struct group *group, const struct inherited *state);
/* Lists a node from anywhere in the stage, with only its place taken from its groups. */
void emit_mask(struct walk *walk, const struct node *mask);
/* Comes before emit_leaf or probe_leaf. Returns false if the node is surely out of view. */
bool emit_prepare(struct walk *walk, const struct node *node, const struct inherited *state);
/* `state` is the node's own, and may be changed. */
void emit_leaf(struct walk *walk, const struct node *node, struct inherited *state);

/* In place of emit_leaf, for a walk with a probe. */
void probe_leaf(struct walk *walk, const struct node *node, struct inherited *state);
/* Finds the point of the plane `transform` that is under the probe. False if none is in view. */
bool probe_meets(const struct walk *walk, const struct affine *transform, struct vec2 *point);
/* Whether the last view that was ended has any alpha under the probe. */
bool probe_is_covered(const struct walk *walk);
/* Whether the image has any alpha at that share of the way across and down `source`. */
bool probe_image_covers(const struct image *image, struct rect source, struct vec2 share);
/* Takes the node if it is drawn over the one so far. */
void probe_offer(struct probe *probe, const struct node *node, int64_t layer, double depth);

/* How far a 2D camera has scrolled the node away, in the node's own space. */
struct vec2 emit_scroll_in(const struct walk *walk, const struct inherited *state);
/* The middle of a 2D view, in the node's own space. NaN if there is none. */
struct vec2 emit_center_in(const struct walk *walk, const struct inherited *state);
/* Also cuts a repeating quad down to the tiles in view. */
bool emit_is_in_view(const struct walk *walk, struct draw_quad *quad,
                     const struct affine *transform);
double emit_depth(const struct walk *walk, const struct node *node, const struct inherited *state,
                  const struct affine *transform, struct rect shape);
/* Places and tints `quad`, and adds it to the open view. */
void emit_quad(struct walk *walk, struct draw_quad *quad, const struct inherited *state,
               const struct affine *transform, double depth);

/* The node's chain, yet to be measured. */
struct chain emit_chain(const struct walk *walk, const struct node *node);
/* Measures the chain for what `quad` shows, and grows the quad by the padding. */
void emit_measure_effects(struct chain *chain, const struct node *node, struct draw_quad *quad);
/* Has `quad` show its paint through the chain. */
void emit_effects(const struct chain *chain, struct draw_quad *quad, bool is_fogged);
/* Shows `quad` over all of `area`, as a view of its own. */
void emit_filled_view(struct draw_list *list, struct rect area, struct draw_quad quad);
/* Ends a picture, at the chain's size, to be the chain's input. */
struct paint emit_composed(const struct chain *chain, size_t picture_start, struct rect area,
                           struct color background);

/* Decides what is dithered on the canvas, whose views are all there. */
void emit_canvas_dither(const struct stage *stage, struct draw_list *list);
/* The same for the stage's views since `start`, which are bound for the screen. */
void emit_layer_dither(const struct stage *stage, struct draw_list *list, size_t start);

#endif
