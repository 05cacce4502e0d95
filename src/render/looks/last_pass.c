#include "render/looks/last_pass.h"

#include <string.h>

#include "draw/hash.h"

#define MAX_LAMP_SIZE 256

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
	if (variant & PRESENT_HALO)
		return (variant & ~(unsigned)PRESENT_PLASMA) == PRESENT_HALO;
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

/* A line needs two pixels, so on a canvas that is scaled less it spans several rows. */
static void set_crt(const struct program *program, const struct draw_list *list, struct vec2 scale)
{
	double rows = ceil(1.99 / scale.y), mask = *parameter(list, "mask");
	/* Darkest on a line's last pixel. */
	program_set_pair(program, "beam_turns", 1 / rows, 0.5 / scale.y / rows);
	program_set_pair(program, "stripe_gains", 1 + 0.8 * mask, 1 - 0.4 * mask);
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
static void draw_lamp(uint8_t *texels, int size, double radius, double edge)
{
	double dome = 0.2 / MAX(radius * radius, radius * edge);
	for (int y = 0; y < size; y++) {
		for (int x = 0; x < size; x++) {
			struct vec2 at = { (x + 0.5) / size - 0.5, (y + 0.5) / size - 0.5 };
			double square = at.x * at.x + at.y * at.y;
			double cover = 0.5 + (radius * radius - square) / (2 * radius * edge);
			*texels++ = (uint8_t)lround(255 * CLAMP(cover, 0, 1) *
			                            fmax(1 - dome * square, 0));
		}
	}
}

void last_pass_update_lamp(struct lamp *lamp, const struct draw_list *list, struct vec2 scale)
{
	double radius = *parameter(list, "size_") / 2;
	double edge = MAX(1.2 / MIN(scale.x, scale.y),
	                  radius * (*parameter(list, "style") > 0 ? 0.45 : 0.12));
	int size = 1;
	while (last_pass_shows_dots(scale) &&
	       size < fmin(4 * fmax(scale.x, scale.y), MAX_LAMP_SIZE))
		size *= 2;
	uint64_t shape = HASH(HASH((uint64_t)size, radius), edge);
	if (lamp->texture.id && lamp->shape == shape)
		return;
	uint8_t texels[MAX_LAMP_SIZE * MAX_LAMP_SIZE];
	texels[0] = 255;
	if (size > 1)
		draw_lamp(texels, size, radius, edge);
	if (!texture_upload(&lamp->texture, (struct texels){ GL_ALPHA, size, size, texels }))
		return;
	texture_bind(&lamp->texture, true);
	texture_repeat(&lamp->texture);
	lamp->shape = shape;
}

static void set_dots(const struct program *program, const struct draw_list *list, struct vec2 scale)
{
	bool is_plasma = *parameter(list, "style") > 0, has_dots = last_pass_shows_dots(scale);
	const float *tint = parameter(list, "tint");
	if (is_plasma && tint[0] + tint[1] + tint[2] == 3)
		tint = neon;
	float unlit = *parameter(list, "unlit"), glow = *parameter(list, "glow") / 2;
	/* The halo adds to the dot, so a lone one is a little dimmer than one among others. */
	set_color(program, "tint", tint, (1 - unlit) * (has_dots ? 1 - glow / 2 : 1));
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
