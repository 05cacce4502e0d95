#ifndef SCENE_EFFECTS_CHAIN_H
#define SCENE_EFFECTS_CHAIN_H

#include "draw/picture.h"
#include "scene/effects/effect.h"
#include "scene/nodes/recolor.h"

/* Turns the effects of a node, a camera or a stage into passes in the draw list. */
struct chain {
	struct draw_list *list;
	const struct list *effects;
	const struct sprite *recolored; /* a first link, which colours the input, or NULL */
	const double *color_matrix;     /* a last link, or NULL */
	int64_t time;
	bool fills_view; /* so it has no padding */

	int pass_count; /* set by chain_has_passes */
	/* Set by chain_measure. */
	double resolution;
	int width, height; /* of what it runs on, in texels */
	int padding;       /* of its result, in texels */
};

/* Counts the passes. With none, the rest is not needed. */
bool chain_has_passes(struct chain *chain);
/* For something `size` pixels large. The resolution is lowered as far as the limits need. */
void chain_measure(struct chain *chain, struct vec2 size, double resolution);
/* `shape`, grown by what the padding comes to when the chain's input covers it. */
struct rect chain_padded(const struct chain *chain, struct rect shape);

/* Runs on `input`. If `direct`, the last pass is left to whichever quad shows the result. */
struct paint chain_emit(const struct chain *chain, struct paint input, bool direct);

/* If `owner` has an effect for the whole output, makes it the list's. */
void chain_emit_output_effect(struct draw_list *list, const struct object *owner, int64_t time);

#endif
