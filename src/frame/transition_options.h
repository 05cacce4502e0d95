#ifndef FRAME_TRANSITION_OPTIONS_H
#define FRAME_TRANSITION_OPTIONS_H

#include <scanstage/transition.h>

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
/* Whether a change of stage is an `out` and then an `in`, and not a single run. */
bool transition_goes_through_cover(const struct transition_options *options);
/* As 0xRRGGBB. */
uint32_t transition_cover(const struct transition_options *options);

#endif
