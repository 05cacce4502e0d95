#ifndef SCENE_NODES_PLAYHEAD_H
#define SCENE_NODES_PLAYHEAD_H

#include <math.h>

#include "scene/animation/timing.h"

/* Beyond this, a time is as good as never, and sums of a few still fit. */
#define FARTHEST_TIME 2e18

/* Something that moves on with the stage's time, at a rate that can be changed on the way. */
struct playhead {
	int64_t since;   /* the stage's time at the last change */
	double position; /* at that time */
	double rate;     /* for each nanosecond */
};

static inline double playhead_position(const struct playhead *playhead, int64_t time)
{
	double moved = (double)(time - playhead->since) * playhead->rate;
	return playhead->position + fmax(moved, 0);
}

static inline void playhead_set_rate(struct playhead *playhead, int64_t time, double rate)
{
	if (rate != playhead->rate)
		*playhead = (struct playhead){ time, playhead_position(playhead, time), rate };
}

/* When it gets to `position`, or NEVER. */
static inline int64_t playhead_time_at(const struct playhead *playhead, double position)
{
	if (position <= playhead->position)
		return playhead->since;
	double wait = ceil((position - playhead->position) / playhead->rate);
	return wait < FARTHEST_TIME ? playhead->since + (int64_t)wait : NEVER;
}

#endif
