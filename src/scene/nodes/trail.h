#ifndef SCENE_NODES_TRAIL_H
#define SCENE_NODES_TRAIL_H

#include "scene/core/node.h"
#include "scene/core/stage.h"

extern const struct node_type trail_type;

/* Has the stage's trails note where their targets are now. */
void trails_advance(struct stage *stage);

/*
 * For when the motion of `object` changes between two frames. The trails whose targets move with
 * it note where those are at `time`, to which `catch_up` first brings them.
 */
void trails_note_turn(struct stage *stage, const struct object *object, int64_t time,
                      void (*catch_up)(struct object *target, int64_t time));

#endif
