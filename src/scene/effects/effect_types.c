/* The built-in effects. Each is a row here and a file in data/shaders/effects. */
#include "scene/effects/effect.h"

#define BUILTIN(text, parameters, pass_count, summary) \
	EFFECT_TYPE(text, parameters, summary), .base.changed = effect_changed, \
						.shader.file = text ".glsl", \
						.shader.passes = (pass_count)

#define IN_PLACE(text, parameters, summary) \
	BUILTIN(text, parameters, 1, summary), .shader.in_place = true

#define SHARE(text, slot, share) PARAMETER(text, slot), NUMBER(0, 1), .initial = { share }
#define SPEED(slot, cycles) PARAMETER("speed", slot), NUMBER(-60, 60), .initial = { cycles }
#define OFFSET(slot, x, y) \
	PARAMETER("offset", slot), NUMBERS(2, -256, 256), \
		.initial = { x, y }, .flags = PROPERTY_REACH | PROPERTY_UNIFORM

static const struct property color_matrix[] = {
	{ PARAMETER("matrix", 0), NUMBERS(20, -255, 255),
	  .initial = { [0] = 1, [6] = 1, [12] = 1, [18] = 1 },
	  .help = "Rows for red, green, blue and alpha, each with factors for those four and an "
	          "offset" },
	{ 0 },
};

static const struct property blur[] = {
	{ PARAMETER("radius", 0), NUMBER(0, 32), .initial = { 3 }, .flags = PROPERTY_REACH,
	  .help = "How far each pixel spreads" },
	{ 0 },
};

static const struct property chromatic_aberration[] = {
	{ OFFSET(0, 1, 0), .help = "How far red moves. Blue moves the other way" },
	{ 0 },
};

static const struct property crt[] = {
	{ SHARE("scanlines", 0, 0.5), .help = "How dark the gaps between rows are" },
	{ SHARE("mask", 1, 0.25), .help = "How strong the red, green and blue stripes are" },
	{ SHARE("curvature", 2, 0), .help = "How far the glass bulges" },
	{ 0 },
};

static const struct property amount_alone[] = {
	{ SHARE("amount", 0, 1), .help = "How far to go" },
	{ 0 },
};

static const struct property dissolve[] = {
	{ SHARE("progress", 0, 0.4), .help = "Whole at 0, and gone at 1" },
	{ PARAMETER("size", 1), NUMBER(1, 256), .initial = { 5 },
	  .help = "About how wide the holes start" },
	{ SHARE("edge", 2, 0.15), .help = "How much of the picture smoulders at once" },
	{ PARAMETER("color", 3), COLOR(255, 112, 32, 255), .help = "Of the smouldering edge" },
	{ 0 },
};

static const char *const dot_styles[] = { "led", "plasma", NULL };

static const struct property dot_matrix[] = {
	{ PARAMETER("style", 0), CHOICE(dot_styles),
	  .help = "LEDs keep the picture's colours; plasma dots are softer, and all of the tint" },
	{ PARAMETER("tint", 1), COLOR(255, 255, 255, 255),
	  .help = "Multiplies the dots' colours; for plasma, white stands for neon orange" },
	{ SHARE("unlit", 2, 0.1), .help = "How bright a dot is where the picture is black" },
	{ PARAMETER("size", 3), NUMBER(0.1, 1), .initial = { 0.8 },
	  .help = "A dot's diameter, as a share of the distance between two" },
	{ SHARE("glow", 4, 0.5), .help = "How much light spills around the dots" },
	{ 0 },
};

static const struct property drop_shadow[] = {
	{ OFFSET(0, 2, 2), .help = "Where the shadow falls" },
	{ PARAMETER("color", 1), COLOR(0, 0, 0, 144), .help = "Of the shadow" },
	{ 0 },
};

static const struct property flash[] = {
	{ SHARE("amount", 0, 0.65), .help = "Untouched at 0, and one flat colour at 1" },
	{ PARAMETER("color", 1), COLOR(255, 255, 255, 255), .help = "Of the flash" },
	{ 0 },
};

static const struct property glow[] = {
	{ PARAMETER("radius", 0), NUMBER(0, 32), .initial = { 6 }, .flags = PROPERTY_REACH,
	  .help = "How far the light reaches" },
	{ PARAMETER("color", 1), COLOR(255, 216, 112, 255), .help = "Of the halo" },
	{ PARAMETER("intensity", 2), NUMBER(0, 8), .initial = { 1 },
	  .help = "How dense the halo is" },
	{ PARAMETER("bloom", 3), NUMBER(0, 8),
	  .help = "How much the picture's own bright colours spill over it" },
	{ 0 },
};

static const struct property hologram[] = {
	{ PARAMETER("color", 0), COLOR(64, 208, 255, 255), .help = "Of the light" },
	{ SHARE("amount", 1, 1), .help = "How far to go" },
	{ PARAMETER("amplitude", 2), NUMBER(0, 64), .initial = { 1 }, .flags = PROPERTY_REACH,
	  .help = "How far the rolling bar drags rows" },
	{ SPEED(3, 0.5), .help = "Rolls of the bar a second" },
	{ 0 },
};

static const struct property outline[] = {
	{ PARAMETER("width", 0), NUMBER(0, 8), .initial = { 1 }, .flags = PROPERTY_REACH,
	  .help = "Of the line, which lies outside the shape" },
	{ PARAMETER("color", 1), COLOR(255, 255, 255, 255), .help = "Of the line" },
	{ 0 },
};

static const struct property pixelate[] = {
	{ PARAMETER("size", 0), NUMBER(1, 256), .initial = { 3 }, .help = "The side of a block" },
	{ 0 },
};

static const struct property scanlines[] = {
	{ SHARE("amount", 0, 0.35), .help = "How dark the lines are" },
	{ PARAMETER("spacing", 1), NUMBER(1, 256), .initial = { 2 },
	  .help = "From one line to the next" },
	{ PARAMETER("width", 2), NUMBER(0, 256), .initial = { 1 }, .help = "Of a line" },
	{ SPEED(3, 0), .help = "Lines a second that roll down past a point" },
	{ 0 },
};

static const struct property shine[] = {
	{ PARAMETER("color", 0), COLOR(255, 255, 255, 255), .help = "Of the glint" },
	{ SHARE("amount", 1, 0.75), .help = "How bright it is" },
	{ PARAMETER("width", 2), NUMBER(1, 256), .initial = { 8 }, .help = "Of its broad stripe" },
	{ PARAMETER("slant", 3), NUMBER(-8, 8), .initial = { 1 },
	  .help = "How far it leans right for each pixel up" },
	{ SHARE("progress", 4, 0.5),
	  .help = "Where it is at time 0: off the left at 0, and off the right at 1" },
	{ PARAMETER("pause", 5), NUMBER(0, 0.99), .initial = { 0.4 },
	  .help = "The share of each sweep that it spends out of sight" },
	{ SPEED(6, 0.5), .help = "Sweeps a second" },
	{ 0 },
};

static const struct property tint_pulse[] = {
	{ PARAMETER("color", 0), COLOR(255, 48, 48, 255), .help = "Of the tint" },
	{ SHARE("amount", 1, 0.8), .help = "How far it goes at the peak, where it starts" },
	{ SPEED(2, 1), .help = "Pulses a second" },
	{ 0 },
};

static const struct property vignette[] = {
	{ SHARE("amount", 0, 0.75), .help = "How far the corners go over to the colour" },
	{ SHARE("radius", 1, 0.35),
	  .help = "The share of the way to the corners that stays clear" },
	{ PARAMETER("color", 2), COLOR(0, 0, 0, 255), .help = "Of the corners" },
	{ 0 },
};

static const struct property wave[] = {
	{ PARAMETER("amplitude", 0), NUMBER(0, 128), .initial = { 2 }, .flags = PROPERTY_REACH,
	  .help = "How far rows sway each way" },
	{ PARAMETER("wavelength", 1), NUMBER(1, 4096), .initial = { 24 },
	  .help = "From one crest to the next" },
	{ PARAMETER("vertical", 2), .type = PROPERTY_BOOLEAN,
	  .help = "Columns sway instead, like a flag" },
	{ SPEED(3, 1), .help = "Crests a second that pass a point" },
	{ 0 },
};

static struct effect_type types[] = {
	{ BUILTIN("color_matrix", color_matrix, 1, "Mixes the colour channels") },
	{ BUILTIN("blur", blur, 2, "Softens the picture") },
	{ BUILTIN("chromatic_aberration", chromatic_aberration, 1, "Pulls red and blue apart") },
	{ BUILTIN("crt", crt, 1, "Makes the whole output look like a picture tube"),
	  .shader.whole_output = true },
	{ IN_PLACE("desaturate", amount_alone, "Drains the colour") },
	{ IN_PLACE("dissolve", dissolve, "Burns the picture away") },
	{ BUILTIN("dot_matrix", dot_matrix, 1, "Shows each pixel of the canvas as a round lamp"),
	  .shader.whole_output = true },
	{ BUILTIN("drop_shadow", drop_shadow, 1, "Casts a hard shadow") },
	{ IN_PLACE("flash", flash, "Floods the shape with one colour") },
	{ BUILTIN("glow", glow, 2, "Puts a halo behind the shape") },
	{ BUILTIN("hologram", hologram, 1, "Turns the picture into flickering lines of light") },
	{ IN_PLACE("invert", amount_alone, "Turns the picture into its negative") },
	{ BUILTIN("outline", outline, 1, "Draws a line around the shape") },
	{ BUILTIN("pixelate", pixelate, 1, "Turns the picture into blocks") },
	{ IN_PLACE("scanlines", scanlines, "Darkens evenly spaced rows") },
	{ IN_PLACE("sepia", amount_alone, "Tones the picture like an old photograph") },
	{ IN_PLACE("shine", shine, "Sweeps a glint across the shape") },
	{ IN_PLACE("tint_pulse", tint_pulse, "Fades a tint in and out") },
	{ IN_PLACE("vignette", vignette, "Darkens the picture towards its corners") },
	{ BUILTIN("wave", wave, 1, "Ripples the picture") },
};

struct effect_type *builtin_effect(size_t index)
{
	if (index >= LENGTH(types))
		return NULL;
	if (!types[index].shader.serial)
		shader_init(&types[index].shader);
	return &types[index];
}

struct effect_type *color_matrix_effect(void)
{
	return builtin_effect(0);
}
