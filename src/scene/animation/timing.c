#include "scene/animation/timing.h"

#include "base/ease.h"

int64_t timing_end(const struct timing *timing, int64_t start)
{
	int64_t length, end;
	if (timing->repeat == REPEAT_FOR_EVER ||
	    __builtin_mul_overflow(timing->lap, (int64_t)timing->repeat + 1, &length) ||
	    __builtin_add_overflow(start, length, &end))
		return NEVER;
	return end;
}

double timing_share(const struct timing *timing, int64_t elapsed)
{
	if (elapsed >= timing_end(timing, 0))
		return timing->yoyo && timing->repeat % 2 ? 0 : 1;

	double progress = (double)(elapsed % timing->lap) / (double)timing->lap;
	if (!timing->yoyo || elapsed / timing->lap % 2 == 0)
		return ease(timing->easing, progress);
	/* Played backwards, a step would leave the goal at the instant it got there. */
	return timing->easing == EASE_STEP ? 1 : ease(timing->easing, 1 - progress);
}
