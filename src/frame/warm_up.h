#ifndef FRAME_WARM_UP_H
#define FRAME_WARM_UP_H

#include "frame/compositor.h"
#include "frame/scene_clock.h"

/*
 * Compiles all built-in shaders before anything asks for them. Most is done at once, behind the
 * daemon's first frame, and the rest whenever the picture is still. The manual clock misses no
 * frames, so there each waits for its first use.
 */
struct warm_up {
	struct compositor *compositor;
	struct scene_clock *clock;
	sd_event_source *timer;
};

/* Needs warm_up_finish even if it fails. */
bool warm_up_init(struct warm_up *warm_up, sd_event *loop, struct compositor *compositor,
                  struct scene_clock *clock, struct error *error);
void warm_up_finish(struct warm_up *warm_up);

/* After each commit. All screens share `deadline`, which starts as 0. */
void warm_up_note_frame(struct warm_up *warm_up, int64_t *deadline);

#endif
