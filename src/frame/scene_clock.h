#ifndef FRAME_SCENE_CLOCK_H
#define FRAME_SCENE_CLOCK_H

#include <systemd/sd-event.h>

#include "scene/core/scene.h"
#include "scene/core/stack.h"

/* Told the time outside any stage. Returns when it next must be, or NEVER. */
struct clock_follower {
	int64_t (*update)(void *data, int64_t time, bool is_for_frame);
	void *data;
};

/*
 * The time that all screens share, real or manual, and its passing in the scene. Real time reaches
 * a stage only when a screen draws it, a request may look at it, or an animation begins or ends.
 */
struct scene_clock {
	struct scene *scene;
	bool manual;
	int64_t epoch; /* the monotonic time at which it read 0 */
	int64_t manual_time;
	int64_t scene_time;    /* that every stage has reached; one on a screen may be ahead */
	int64_t next_catch_up; /* the earliest time for another */
	sd_event_source *timer;
	struct list watchers;
	struct clock_follower follower; /* optional */
};

/* To stop watching, remove `link`. */
struct clock_watcher {
	struct list link;
	const struct transition_state *shows; /* whose stages need not be in the scene */
	/* The manual clock has moved, and the stages are about to. */
	void (*stepped)(struct clock_watcher *watcher);
	/* The stages have caught up. Returns when they next must, or NEVER. */
	int64_t (*caught_up)(struct clock_watcher *watcher);
};

/* `scene` must be ready before the loop runs. */
void scene_clock_init(struct scene_clock *clock, sd_event *loop, struct scene *scene, bool manual);
void scene_clock_finish(struct scene_clock *clock);

int64_t scene_clock_now(const struct scene_clock *clock);
/* Moves the manual clock, and every stage with it. */
bool scene_clock_step(struct scene_clock *clock, int64_t duration, struct error *error);

/* Brings every stage up to the present, unless that was just done. The journal must be empty. */
void scene_clock_catch_up(struct scene_clock *clock);
/* Only the stages in view, and gets the frames going that they then need. */
void scene_clock_catch_up_seen(struct scene_clock *clock);
/* A stage has one time, which a transition cannot stop while another screen is showing it. */
bool scene_clock_is_held(const struct scene_clock *clock, const struct stage *stage);
/* Brings one stage up to `time`, which may lie ahead. A stage never goes back. */
void scene_clock_advance_stage(const struct scene_clock *clock, struct stage *stage, int64_t time);
/* A frame is about to be drawn for `time`. */
void scene_clock_begin_frame(const struct scene_clock *clock, int64_t time);
/* Something may be due sooner than the clock knows: an animation is new, or a stage is let go. */
void scene_clock_reschedule(struct scene_clock *clock);

#endif
