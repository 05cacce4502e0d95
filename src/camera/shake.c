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

/* It is home after a third of its time, swings a little past, and settles. */
struct vec2 punch_offset(const struct punch *punch)
{
	if (punch->time_left == 0)
		return (struct vec2){ 0, 0 };
	double left = (double)punch->time_left / (double)punch->duration;
	double share = left * left * cos(1.5 * M_PI * (1 - left));
	return (struct vec2){ round(-punch->kick.x * share), round(-punch->kick.y * share) };
}
