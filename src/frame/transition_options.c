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
static const char *const toward_names[] = { "left", "up", "right", "down", NULL };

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
