#ifndef CAMERA_SHAKE_H
#define CAMERA_SHAKE_H

#include "draw/geometry.h"

enum axes {
	AXES_BOTH,
	AXES_X,
	AXES_Y,
};

/* At rest when zeroed. It is seeded, so the manual clock always gives the same pictures. */
struct shake {
	struct vec2 offset; /* in pixels, within half the intensity each way */
	double intensity;
	enum axes axes;
	int64_t time_left;
	unsigned short seed[3];
};

void shake_start(struct shake *shake, double intensity, enum axes axes, int64_t duration);
void shake_advance(struct shake *shake, int64_t duration);

/* A kick that springs back. At rest when zeroed. */
struct punch {
	struct vec2 kick; /* of the camera, in pixels */
	int64_t duration, time_left;
};

/* How far it moves the picture now, in whole pixels. */
struct vec2 punch_offset(const struct punch *punch);

#endif
