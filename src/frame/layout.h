#ifndef FRAME_LAYOUT_H
#define FRAME_LAYOUT_H

#include "scene/stage.h"

/* The map from a stage's canvas to an output whose picture is turned clockwise by quarters. */
struct affine layout_place(const struct stage *stage, int output_width, int output_height,
                           int quarter_turns);

/*
 * How many square pixels wide a picture is whose rows stay as they are. `aspect` is its width over
 * its height. With 0, it is 4:3 on a television's connector or in its modes, and else the mode's.
 */
int layout_square_width(const char *connector, int width, int height, double aspect);
/* Turns a map to `square_width` columns into one to the output's own `width`. */
struct affine layout_stretch(struct affine placement, int square_width, int width);

#endif
