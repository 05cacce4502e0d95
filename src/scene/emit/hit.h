#ifndef SCENE_EMIT_HIT_H
#define SCENE_EMIT_HIT_H

#include "scene/core/node.h"
#include "scene/core/stage.h"

/* The tappable node that is drawn on top at a point of the stage's own canvas, or NULL. */
const struct node *stage_hit(const struct stage *stage, struct vec2 point);

/* The point of the canvas that the stage's `crt` effect shows in the place of `point`. */
struct vec2 stage_undo_curvature(const struct stage *stage, struct vec2 point);
/* The place in which it shows a point of the canvas. */
struct vec2 stage_apply_curvature(const struct stage *stage, struct vec2 point);

#endif
