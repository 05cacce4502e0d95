#ifndef CONTROLS_SPOT_H
#define CONTROLS_SPOT_H

#include <jansson.h>

#include "frame/screen.h"

enum space {
	SPACE_CANVAS,
	SPACE_SCREEN, /* the pixels of a screenshot */
};

extern const char *const space_names[];

/* A place on a screen. It stays as it was given, since the canvas under it may change. */
struct spot {
	struct screen *screen;
	struct vec2 at;
	enum space space;
};

/* Outside the canvas if it is on the border. */
struct vec2 spot_on_canvas(struct spot spot);
struct vec2 spot_on_screen(struct spot spot);
/* To and from the own canvas of the stage that is seen in a place of the screen's stack. */
struct vec2 spot_on_stage(struct spot spot, size_t place);
struct spot spot_from_stage(struct screen *screen, size_t place, struct vec2 point);
/* Moves by pixels of the screen, right and down as the viewer sees it, and stays on the picture. */
struct spot spot_move(struct spot spot, struct vec2 by);
/* Whether they are farther apart than a finger slips when it taps. */
bool spots_are_apart(struct spot a, struct spot b);

/* Thousandths are plenty, and hide the rounding of the way back to the canvas. */
json_t *point_to_json(struct vec2 point);

#endif
