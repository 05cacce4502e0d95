/* The built-in effects. Each is a row here and a file in data/shaders/effects. */
#include "scene/effect.h"

#define BUILTIN(text, parameters, pass_count, summary) \
	EFFECT_TYPE(text, parameters, summary), \
		.shader = { .file = text ".glsl", .passes = (pass_count) }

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

static const struct property invert[] = {
	{ PARAMETER("amount", 0), NUMBER(0, 1), .initial = { 1 }, .help = "How far to go" },
	{ 0 },
};

static struct effect_type types[] = {
	{ BUILTIN("color_matrix", color_matrix, 1, "Mixes the colour channels") },
	{ BUILTIN("blur", blur, 2, "Softens the picture") },
	{ BUILTIN("invert", invert, 1, "Turns the picture into its negative") },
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
