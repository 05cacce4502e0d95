#ifndef SCENE_NODES_PLAYBACK_H
#define SCENE_NODES_PLAYBACK_H

#include "scene/animation/animation.h"
#include "scene/core/node.h"
#include "scene/nodes/playhead.h"

/* How far a sprite is into what it plays. Zeroed, it has played since its stage began. */
struct playback {
	bool has_begun;
	struct playhead playhead; /* in nanoseconds of the reel */
	double end;
	/* Optional: called as for an animation, when a reel has run to its end. */
	void (*done)(const struct animation *animation, void *data);
	void *data;
};

/* A sprite's `changed`. */
void playback_changed(struct object *object, const struct object_change *change);

struct sprite;

/* What the sprite shows at the moment. */
struct cel playback_cel(const struct sprite *sprite, struct moment *moment);

#endif
