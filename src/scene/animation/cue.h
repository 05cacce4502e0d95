#ifndef SCENE_ANIMATION_CUE_H
#define SCENE_ANIMATION_CUE_H

#include "scene/animation/animation.h"
#include "scene/core/stage.h"

/* A cue is an animation that its object keeps, and plays each time its stage is shown. */

/*
 * Takes over an animation that was never queued. The values that its object has now are those it
 * goes back to. The journal knows nothing of this, so the object must be new in this request.
 */
void cue_add(struct animation *animation);

/* Puts back what the stage's cues have changed, and plays them all from the beginning. */
void cues_replay(struct stage *stage);
/* Plays those that never have been. Returns whether there may have been any. */
bool cues_play_new(struct stage *stage);

#endif
