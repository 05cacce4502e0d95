#ifndef FRAME_WARM_UP_H
#define FRAME_WARM_UP_H

#include "frame/compositor.h"
#include "frame/scene_clock.h"

/*
 * Compiles all built-in shaders before anything asks for them. Most is done at once, behind the
 * daemon's first frame, and the rest whenever the picture is still. The manual clock misses no
 * frames, so there each waits for its first use.
 */
sd_event_source *warm_up_add_timer(sd_event *loop, struct compositor *compositor);

/* After each commit. All screens share `deadline`, which starts as 0. */
void warm_up_note_frame(struct compositor *compositor, sd_event_source *timer,
                        struct scene_clock *clock, int64_t *deadline);

#endif
