#ifndef SCENE_ANIMATION_AUTOPLAY_H
#define SCENE_ANIMATION_AUTOPLAY_H

#include "scene/animation/animation.h"
#include "scene/core/stage.h"

/* Animations that an object keeps, and plays each time its stage is shown. */

/*
 * Takes over an animation that was never queued. The values that its object has now are those it
 * goes back to. The journal knows nothing of this, so the object must be new in this request.
 */
void autoplay_add(struct animation *animation);

/* Gives a new effect those of the one that it replaces, where it has their properties. */
void autoplay_inherit(struct object *heir, const struct object *old);

/* Puts back what the stage's animations have changed, and plays them all from the beginning. */
void autoplay_restart(struct stage *stage);
/* Plays those that never have been. Returns whether there may have been any. */
bool autoplay_start_new(struct stage *stage);

#endif
