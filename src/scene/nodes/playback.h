#ifndef SCENE_NODES_PLAYBACK_H
#define SCENE_NODES_PLAYBACK_H

#include "scene/nodes/sprite_frame.h"

/* A sprite's `changed`. */
void playback_changed(struct object *object, const struct object_change *change);

/* What the sprite shows at the moment. */
struct sprite_frame playback_frame(const struct sprite *sprite, struct moment *moment);

#endif
