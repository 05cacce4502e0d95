#ifndef SCENE_ANIMATION_MOTION_H
#define SCENE_ANIMATION_MOTION_H

#include "scene/core/stage.h"

/* Everything in a stage that changes with time alone. */

/* Moves the stage's time on, and all that depends on it. */
void stage_advance(struct stage *stage, int64_t duration);
/* Whether an animation or a camera moves as soon as its time does. Delays do not count. */
bool stage_is_moving(const struct stage *stage);
/* How much of its time passes before an animation begins or ends, or NEVER. */
int64_t stage_time_until_due(const struct stage *stage);

#endif
