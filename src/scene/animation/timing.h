#ifndef SCENE_ANIMATION_TIMING_H
#define SCENE_ANIMATION_TIMING_H

#include <stdbool.h>
#include <stdint.h>

#define REPEAT_FOR_EVER (-1)
#define NEVER INT64_MAX

/* How an animation goes through its laps. Times count from the end of the delay. */
struct timing {
	int64_t delay, lap; /* `lap` is above 0 if it repeats for ever */
	int repeat;         /* laps after the first */
	bool yoyo;          /* every second lap plays backwards */
	int easing;
};

/* When the last lap ends if the first begins at `start`, or NEVER. */
int64_t timing_end(const struct timing *timing, int64_t start);
/* How far along the way it is: 0 at the start, 1 at the goal, and beyond in an overshoot. */
double timing_share(const struct timing *timing, int64_t elapsed);

#endif
