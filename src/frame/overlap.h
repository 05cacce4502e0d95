#ifndef FRAME_OVERLAP_H
#define FRAME_OVERLAP_H

#include <stdbool.h>

/*
 * Decides whether to draw a frame while the one before is still in flight. That lets the CPU and
 * the GPU work at once, and costs a frame of latency, so it is done only while frames come late.
 * Zeroed, as it is whenever the picture rests, it says no.
 */
struct overlap {
	int lateness;    /* rises with each late frame, and falls with each on time */
	int frames_left; /* before it tries to do without */
	int stint;       /* what that started from */
};

void overlap_count_frame(struct overlap *overlap, bool was_late);

static inline bool overlap_is_on(const struct overlap *overlap)
{
	return overlap->frames_left > 0;
}

#endif
