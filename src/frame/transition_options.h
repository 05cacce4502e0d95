#ifndef FRAME_TRANSITION_OPTIONS_H
#define FRAME_TRANSITION_OPTIONS_H

#include <scanstage/transition.h>

#include "draw/geometry.h"
#include "scene/core/property.h"

/* A transition as a client asks for it, in the terms of the canvas. */
struct transition_options {
	enum scanstage_transition_type type;
	double ms;
	double center[2], out_center[2], in_center[2];
	enum scanstage_wipe wipe;
	int hold_frames;
	double sub_step_ms;
	struct color color;
	int ease;
	int toward; /* quarter turns clockwise from the left, or -1 for the type's own way */
	int size, seed;
	struct file_value mask;
	double softness;
	bool live;
};

extern const struct property transition_properties[];
extern const char *const direction_names[];

/* Refuses options that do not go together. */
bool transition_check(const struct transition_options *options, struct error *error);
/* Whether a change of stage is an `out` and then an `in`, and not one sweep. */
bool transition_goes_through_cover(const struct transition_options *options);
/* As 0xRRGGBB. */
uint32_t transition_cover(const struct transition_options *options);

/* Starts one sweep, on an output whose picture is turned clockwise by quarters. */
void transition_start(struct scanstage_transition *transition,
                      const struct transition_options *options, enum scanstage_direction direction,
                      double ms, int quarter_turns);
/* Sets its cells and its centre, for a buffer in which the canvas lies as `placement` says. */
void transition_place(struct scanstage_transition *transition,
                      const struct transition_options *options, enum scanstage_direction direction,
                      const struct affine *placement);

#endif
