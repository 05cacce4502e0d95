#include "frame/transition_options.h"

#include <limits.h>

#include "base/ease.h"

static const char *const type_names[] = {
	[SCANSTAGE_TRANSITION_FADE] = "fade",
	[SCANSTAGE_TRANSITION_IRIS] = "iris",
	[SCANSTAGE_TRANSITION_WIPE] = "wipe",
	[SCANSTAGE_TRANSITION_CROSSFADE] = "crossfade",
	[SCANSTAGE_TRANSITION_PUSH] = "push",
	[SCANSTAGE_TRANSITION_MOSAIC] = "mosaic",
	[SCANSTAGE_TRANSITION_MELT] = "melt",
	[SCANSTAGE_TRANSITION_FIZZLE] = "fizzle",
	[SCANSTAGE_TRANSITION_BLINDS] = "blinds",
	[SCANSTAGE_TRANSITION_MASK] = "mask",
	NULL,
};

static const char *const wipe_names[] = {
	[SCANSTAGE_WIPE_NW_SE] = "nw_se",
	[SCANSTAGE_WIPE_NE_SW] = "ne_sw",
	[SCANSTAGE_WIPE_SE_NW] = "se_nw",
	[SCANSTAGE_WIPE_SW_NE] = "sw_ne",
	NULL,
};

/* Clockwise, so that turning the output is an addition. */
enum toward {
	TOWARD_LEFT,
	TOWARD_UP,
	TOWARD_RIGHT,
	TOWARD_DOWN
};
static const char *const toward_names[] = { "left", "up", "right", "down", NULL };
static const enum scanstage_side sides[] = { SCANSTAGE_SIDE_LEFT, SCANSTAGE_SIDE_UP,
	                                     SCANSTAGE_SIDE_RIGHT, SCANSTAGE_SIDE_DOWN };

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
	{ OPTION(color), COLOR(0, 0, 0, 255), .help = "The colour that covers the screen" },
	{ OPTION(ease), CHOICE(ease_names), .help = "How its speed changes on the way" },
	{ OPTION(toward), CHOICE(toward_names), .flags = PROPERTY_OPTIONAL,
	  .help = "The way that a push (left by default), a melt or blinds (down) move" },
	{ OPTION(size), INTEGER(0, 4096),
	  .help = "A mosaic's largest block, a slat or a melt's column, in canvas pixels; "
	          "0 suits the screen" },
	{ OPTION(seed), INTEGER(0, INT_MAX), .help = "Picks the pattern of a melt or a fizzle" },
	{ OPTION(mask), .type = PROPERTY_FILE,
	  .help = "A picture stretched over the screen, whose dark parts change first" },
	{ OPTION(softness), NUMBER(0, 1), .initial = { 0.125 },
	  .help = "How much of a mask's range of greys blends at once" },
	{ OPTION(live), .type = PROPERTY_BOOLEAN,
	  .help = "Lets the stage move on under an iris or a wipe" },
	{ 0 },
};

bool transition_check(const struct transition_options *options, struct error *error)
{
	const char *name = type_names[options->type];
	bool is_mask = options->type == SCANSTAGE_TRANSITION_MASK;
	if (is_mask && !options->mask.path)
		return error_set(error, "type \"mask\" needs a picture file as \"mask\"");
	if (!is_mask && options->mask.path)
		return error_set(error, "\"mask\" is for type \"mask\", not \"%s\"", name);
	if (options->live && options->type != SCANSTAGE_TRANSITION_IRIS &&
	    options->type != SCANSTAGE_TRANSITION_WIPE)
		return error_set(error, "\"live\" is for an iris or a wipe, not \"%s\"", name);
	return true;
}

bool transition_goes_through_cover(const struct transition_options *options)
{
	return options->type == SCANSTAGE_TRANSITION_FADE ||
	       options->type == SCANSTAGE_TRANSITION_IRIS ||
	       options->type == SCANSTAGE_TRANSITION_WIPE;
}

uint32_t transition_cover(const struct transition_options *options)
{
	struct color color = color_over(options->color, COLOR_BLACK);
	return (uint32_t)(color.r << 16 | color.g << 8 | color.b);
}

static int to_pixel(double coordinate)
{
	return (int)CLAMP(floor(coordinate), (double)INT_MIN, (double)INT_MAX);
}

/* A cell is as near to a canvas pixel as whole output pixels come. */
static void set_cells(struct scanstage_transition *transition, int size,
                      const struct affine *placement)
{
	double across = fabs(placement->x.x + placement->y.x);
	double down = fabs(placement->x.y + placement->y.y);
	int width = MAX(to_pixel(across), 1), height = MAX(to_pixel(down), 1);
	scanstage_transition_set_cell(transition, to_pixel(placement->origin.x),
	                              to_pixel(placement->origin.y), width, height);
	if (size > 0)
		scanstage_transition_set_size(transition,
		                              MAX(to_pixel(size * across / width + 0.5), 1));
}

static enum scanstage_side side_of(const struct transition_options *options, int quarter_turns)
{
	int usual = options->type == SCANSTAGE_TRANSITION_PUSH ? TOWARD_LEFT : TOWARD_DOWN;
	return sides[((options->toward < 0 ? usual : options->toward) + quarter_turns) % 4];
}

void transition_start(struct scanstage_transition *transition,
                      const struct transition_options *options, enum scanstage_direction direction,
                      double ms, int quarter_turns)
{
	scanstage_transition_init(transition, options->type, direction, ms);
	scanstage_transition_set_hold_frames(transition, options->hold_frames);
	scanstage_transition_set_sub_step(transition, options->sub_step_ms);
	scanstage_transition_set_color(transition, transition_cover(options));
	scanstage_transition_set_seed(transition, (uint32_t)options->seed);
	scanstage_transition_set_softness(transition, options->softness);
	scanstage_transition_set_side(transition, side_of(options, quarter_turns));
	/* The wipes are numbered clockwise. */
	scanstage_transition_set_wipe(transition, (options->wipe + (unsigned)quarter_turns) % 4);
}

void transition_place(struct scanstage_transition *transition,
                      const struct transition_options *options, enum scanstage_direction direction,
                      const struct affine *placement)
{
	set_cells(transition, options->size, placement);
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
