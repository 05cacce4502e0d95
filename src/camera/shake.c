#include "camera/shake.h"

#include <stdlib.h>

void shake_start(struct shake *shake, double intensity, enum axes axes, int64_t duration)
{
	shake->intensity = intensity;
	shake->axes = axes;
	shake->time_left = duration;
	shake->offset = (struct vec2){ 0, 0 };
}

/* Whole pixels, each as likely as the next, so that everything in view moves as one. */
static double draw_offset(struct shake *shake)
{
	double reach = floor(shake->intensity / 2);
	return floor(erand48(shake->seed) * (2 * reach + 1)) - reach;
}

void shake_advance(struct shake *shake, int64_t duration)
{
	if (duration == 0)
		return;
	shake->time_left = MAX(shake->time_left - duration, 0);
	bool running = shake->time_left > 0;
	shake->offset.x = running && shake->axes != AXES_Y ? draw_offset(shake) : 0;
	shake->offset.y = running && shake->axes != AXES_X ? draw_offset(shake) : 0;
}
