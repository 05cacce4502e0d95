#include "render/looks/last_pass.h"

#include <string.h>

static const float neon[3] = { 1, 0.42F, 0.08F };

/* The effect has every parameter that is asked for. */
static const float *parameter(const struct draw_list *list, const char *name)
{
	const struct draw_uniform *uniform =
		list->uniforms.items + list->output_effect.first_uniform;
	while (strcmp(uniform->name, name) != 0)
		uniform++;
	return uniform->numbers;
}

unsigned last_pass_kind(const struct shader *shader)
{
	if (!shader || !shader->file || !shader->whole_output)
		return 0;
	return strcmp(shader->file, "crt.glsl") == 0 ? PRESENT_CRT : PRESENT_DOTS;
}

unsigned last_pass_variant(const struct draw_list *list, unsigned plain)
{
	unsigned kind = last_pass_kind(list->output_effect.shader);
	if (kind == PRESENT_CRT && *parameter(list, "curvature") > 0)
		return plain | kind | PRESENT_CURVED | PRESENT_BLEND;
	/* Two pixels of the canvas meet only between the dots. */
	if (kind == PRESENT_DOTS)
		return (plain & ~(unsigned)PRESENT_BLEND) | kind |
		       (*parameter(list, "style") > 0 ? PRESENT_PLASMA : 0);
	return plain | kind;
}

bool last_pass_is_possible(unsigned variant)
{
	if (variant & (PRESENT_DOTS | PRESENT_PLASMA))
		return variant & PRESENT_DOTS &&
		       !(variant & (PRESENT_BLEND | PRESENT_CRT | PRESENT_CURVED));
	return !(variant & PRESENT_CURVED) || (variant & PRESENT_CRT && variant & PRESENT_BLEND);
}

const char *last_pass_code(unsigned variant)
{
	if (!(variant & PRESENT_LOOKS))
		return "";
	return shader_file_text(variant & PRESENT_CRT ? "crt.glsl" : "dot_matrix.glsl");
}

bool last_pass_shows_dots(struct vec2 scale)
{
	return MIN(scale.x, scale.y) >= 2;
}

static void set_pair(const struct program *program, const char *name, double x, double y)
{
	glUniform2f(program_uniform(program, name), (float)x, (float)y);
}

/* A line needs two pixels, so on a canvas that is scaled less it spans several rows. */
static void set_crt(const struct program *program, const struct draw_list *list, struct vec2 scale)
{
	double rows = ceil(1.99 / scale.y), mask = *parameter(list, "mask");
	/* Darkest on a line's last pixel. */
	set_pair(program, "beam_turns", 1 / rows, 0.5 / scale.y / rows);
	set_pair(program, "stripe_gains", 1 + 0.8 * mask, 1 - 0.4 * mask);
	glUniform1f(program_uniform(program, "stripe_turns"), (float)scale.x / 3);
	glUniform1f(program_uniform(program, "beam_depth"), 0.6F * *parameter(list, "scanlines"));
	glUniform1f(program_uniform(program, "bulge"), 0.6F * *parameter(list, "curvature"));
}

static void set_color(const struct program *program, const char *name, const float *color,
                      float strength)
{
	glUniform3f(program_uniform(program, name), color[0] * strength, color[1] * strength,
	            color[2] * strength);
}

/* An edge of a pixel or more gives each dot the same light, wherever it lies on the pixels. */
static void set_dots(const struct program *program, const struct draw_list *list, struct vec2 scale)
{
	bool is_plasma = *parameter(list, "style") > 0, has_dots = last_pass_shows_dots(scale);
	double radius = *parameter(list, "size_") / 2;
	double edge = MAX(1.2 / MIN(scale.x, scale.y), radius * (is_plasma ? 0.45 : 0.12));
	double fall = has_dots ? 1 / (2 * radius * edge) : 0;
	set_pair(program, "dot_edge", has_dots ? 0.5 + radius * radius * fall : 1, fall);
	glUniform1f(program_uniform(program, "dome"),
	            has_dots ? (float)(0.2 / MAX(radius * radius, radius * edge)) : 0);

	const float *tint = parameter(list, "tint");
	if (is_plasma && tint[0] + tint[1] + tint[2] == 3)
		tint = neon;
	float unlit = *parameter(list, "unlit"), glow = has_dots ? *parameter(list, "glow") / 2 : 0;
	/* The halo adds to the dot, so a lone one is a little dimmer than one among others. */
	set_color(program, "tint", tint, (1 - unlit) * (1 - glow / 2));
	set_color(program, "unlit", tint, unlit);
	set_color(program, "glow", tint, (1 - unlit) * glow);
}

void last_pass_set_up(const struct program *program, const struct draw_list *list,
                      struct vec2 scale)
{
	unsigned kind = last_pass_kind(list->output_effect.shader);
	if (kind)
		(kind == PRESENT_CRT ? set_crt : set_dots)(program, list, scale);
}
