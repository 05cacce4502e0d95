#ifndef FRAME_TRANSITION_OPTIONS_H
#define FRAME_TRANSITION_OPTIONS_H

#include <scanstage/transition.h>

#include "draw/geometry.h"
#include "scene/property.h"

/* A transition as a client asks for it, in the terms of the canvas. */
struct transition_options {
	enum scanstage_transition_type type;
	double ms;
	double center[2], out_center[2], in_center[2];
	enum scanstage_wipe wipe;
	int hold_frames;
	double sub_step_ms;
};

extern const struct property transition_properties[];
extern const char *const direction_names[];

/* Starts one half, in the terms of an output on which the canvas lies as `placement` says. */
void transition_start(struct scanstage_transition *transition,
                      const struct transition_options *options, enum scanstage_direction direction,
                      double ms, const struct affine *placement, int quarter_turns);

#endif
