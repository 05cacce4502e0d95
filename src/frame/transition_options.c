#include "frame/transition_options.h"

#include <limits.h>

static const char *const type_names[] = {
	[SCANSTAGE_TRANSITION_FADE] = "fade",
	[SCANSTAGE_TRANSITION_IRIS] = "iris",
	[SCANSTAGE_TRANSITION_WIPE] = "wipe",
	NULL,
};

static const char *const wipe_names[] = {
	[SCANSTAGE_WIPE_NW_SE] = "nw_se",
	[SCANSTAGE_WIPE_NE_SW] = "ne_sw",
	[SCANSTAGE_WIPE_SE_NW] = "se_nw",
	[SCANSTAGE_WIPE_SW_NE] = "sw_ne",
	NULL,
};

const char *const direction_names[] = { [SCANSTAGE_OUT] = "out", [SCANSTAGE_IN] = "in", NULL };

#define OPTION(member) FIELD(struct transition_options, member)

const struct property transition_properties[] = {
	{ OPTION(type), CHOICE(type_names), .flags = PROPERTY_REQUIRED,
	  .help = "The kind of transition" },
	{ OPTION(ms), DURATION, .initial = { 500 }, .help = "How long it takes in all" },
	{ OPTION(center), COORDINATES(2), .flags = PROPERTY_OPTIONAL,
	  .help = "An iris's centre on the canvas; by default the middle" },
	{ OPTION(out_center), COORDINATES(2), .flags = PROPERTY_OPTIONAL,
	  .help = "The centre while it closes" },
	{ OPTION(in_center), COORDINATES(2), .flags = PROPERTY_OPTIONAL,
	  .help = "The centre while it opens" },
	{ OPTION(wipe), CHOICE(wipe_names), .initial = { SCANSTAGE_WIPE_NE_SW },
	  .help = "The corners where a wipe starts and ends" },
	{ OPTION(hold_frames), INTEGER(0, 100000), .initial = { 1 },
	  .help = "How many frames show the last picture of a half" },
	{ OPTION(sub_step_ms), DURATION, .help = "Moves a wipe in whole steps of this long" },
	{ 0 },
};

static int to_pixel(double coordinate)
{
	return (int)CLAMP(floor(coordinate), (double)INT_MIN, (double)INT_MAX);
}

void transition_start(struct scanstage_transition *transition,
                      const struct transition_options *options, enum scanstage_direction direction,
                      double ms, const struct affine *placement, int quarter_turns)
{
	scanstage_transition_init(transition, options->type, direction, ms);
	scanstage_transition_set_hold_frames(transition, options->hold_frames);
	scanstage_transition_set_sub_step(transition, options->sub_step_ms);
	/* The wipes are numbered clockwise. */
	scanstage_transition_set_wipe(transition, (options->wipe + (unsigned)quarter_turns) % 4);

	const double *center =
		direction == SCANSTAGE_OUT ? options->out_center : options->in_center;
	if (isnan(center[0]))
		center = options->center;
	if (!isnan(center[0])) {
		/* A point just inside the pixel stays inside it however the canvas is turned. */
		struct vec3 at = affine_flat_point(placement, center[0] + 1e-4, center[1] + 1e-4);
		scanstage_transition_set_center(transition, to_pixel(at.x), to_pixel(at.y));
	}
}
