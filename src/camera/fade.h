#ifndef CAMERA_FADE_H
#define CAMERA_FADE_H

#include "draw/color.h"

/* A colour laid over a view. Clear when zeroed. */
struct fade {
	struct color color;
	double from, to;
	int64_t elapsed, duration;
};

/* Goes on from the present cover. Only a fade in from a clear view starts with it covered. */
void fade_start(struct fade *fade, bool out, struct color color, int64_t duration);
void fade_advance(struct fade *fade, int64_t duration);
/* From 0, clear, to 1. */
double fade_cover(const struct fade *fade);

#endif
