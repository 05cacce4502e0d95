#ifndef FRAME_LAYOUT_H
#define FRAME_LAYOUT_H

#include "scene/stage.h"

/* The map from a stage's canvas to an output whose picture is turned clockwise by quarters. */
struct affine layout_place(const struct stage *stage, int output_width, int output_height,
                           int quarter_turns);

#endif
