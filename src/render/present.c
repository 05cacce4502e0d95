#include "render/present.h"

#include <stdio.h>

#include "base/log.h"
#include "pixel/format.h"
#include "render/effects.h"

/* The batch has the first two. */
#define TABLE_UNIT 2

/* The bits of an index into present_programs.variants. */
enum {
	VARIANT_DITHER = 1 << 0,
	VARIANT_PACKED = 1 << 1,
};

static bool is_packed(enum scanstage_format format)
{
	return pixel_size(format) == 1;
}

enum scanstage_format presenter_capture_format(const struct presenter *presenter)
{
	return is_packed(presenter->format) ? presenter->format : SCANSTAGE_FORMAT_XRGB8888;
}

static bool is_needed(const struct presenter *presenter, size_t variant)
{
	if (variant & VARIANT_DITHER && presenter->format == SCANSTAGE_FORMAT_XRGB8888)
		return false;
	return variant & VARIANT_PACKED ? is_packed(presenter->format)
	                                : !is_packed(presenter->scanout_format);
}

static void finish_programs(struct present_programs *programs)
{
	for (size_t i = 0; i < LENGTH(programs->variants); i++)
		program_finish(&programs->variants[i]);
}

/* All at once, so that no later frame has to compile. */
static bool init_programs(struct present_programs *programs, const struct presenter *presenter,
                          const char *define, const char *effect, struct error *error)
{
	for (size_t i = 0; i < LENGTH(programs->variants); i++) {
		char defines[128];
		snprintf(defines, sizeof(defines), "%s%s%s%s", define,
		         presenter->tables ? "#define INDEXED\n" : "",
		         i & VARIANT_DITHER ? "#define DITHER\n" : "",
		         i & VARIANT_PACKED ? "#define PACKED\n" : "");
		const char *parts[] = { defines, shader_file_text("present.frag"), "\n#line 1\n",
			                effect, NULL };
		if (is_needed(presenter, i) &&
		    !program_init_from(&programs->variants[i], "quad.vert", parts, error)) {
			finish_programs(programs);
			return false;
		}
	}
	return true;
}

bool presenter_init(struct presenter *presenter, enum scanstage_format format,
                    enum scanstage_format scanout_format, struct error *error)
{
	*presenter = (struct presenter){ .format = format, .scanout_format = scanout_format };
	if (format == SCANSTAGE_FORMAT_INDEXED8) {
		presenter->tables = table_cache_create();
		presenter->table = table_cache_get(presenter->tables, NULL);
	}
	return (init_programs(&presenter->whole_scale, presenter, "", "", error) &&
	        init_programs(&presenter->fractional_scale, presenter, "#define FRACTIONAL_SCALE\n",
	                      "", error)) ||
	       error_prefix(error, "the driver refuses the shader present.frag");
}

void presenter_finish(struct presenter *presenter)
{
	finish_programs(&presenter->whole_scale);
	finish_programs(&presenter->fractional_scale);
	array_for_each(effect, &presenter->effects)
		finish_programs(effect);
	array_finish(&presenter->effects);
	table_cache_destroy(presenter->tables);
}

static const struct present_programs *find_effect(const struct presenter *presenter,
                                                  uint64_t serial)
{
	for (size_t i = 0; i < presenter->effects.count; i++)
		if (presenter->effects.items[i].serial == serial)
			return &presenter->effects.items[i];
	return NULL;
}

static const struct present_programs *get_effect(struct presenter *presenter,
                                                 const struct shader *shader, struct error *error)
{
	const struct present_programs *known = find_effect(presenter, shader->serial);
	if (known)
		return known;

	struct present_programs effect = { .serial = shader->serial };
	if (!init_programs(&effect, presenter, "#define OUTPUT_EFFECT\n",
	                   shader_file_text(shader->file), error))
		return NULL;
	*array_push(&presenter->effects) = effect;
	return find_effect(presenter, shader->serial);
}

static void choose_effect(struct presenter *presenter, const struct draw_list *list)
{
	const struct shader *shader = list->output_effect.shader;
	struct error error;
	presenter->effect = 0;
	if (!shader)
		return;
	const struct present_programs *programs = get_effect(presenter, shader, &error);
	if (!programs) {
		log_bug("a shader was drawn that does not compile: %s", error.message);
		return;
	}
	presenter->effect = shader->serial;
	for (size_t i = 0; i < LENGTH(programs->variants); i++) {
		if (!is_needed(presenter, i))
			continue;
		glUseProgram(programs->variants[i].id);
		effect_program_set_up(&programs->variants[i], list, &list->output_effect);
	}
}

void presenter_choose(struct presenter *presenter, const struct draw_list *list)
{
	choose_effect(presenter, list);
	presenter->dithers = list->dither && presenter->format != SCANSTAGE_FORMAT_XRGB8888;
	if (presenter->tables)
		presenter->table = table_cache_get(presenter->tables, list->palette);
}

static void set_levels(const struct program *program, enum scanstage_format format)
{
	static const struct {
		float levels[3], widen[3];
	} formats[] = {
		[SCANSTAGE_FORMAT_RGB565] = { { 31, 63, 31 }, { 33 / 4.F, 65 / 16.F, 33 / 4.F } },
		[SCANSTAGE_FORMAT_RGB332] = { { 7, 7, 3 }, { 73 / 2.F, 73 / 2.F, 85 } },
		[SCANSTAGE_FORMAT_XRGB8888] = { { 255, 255, 255 }, { 1, 1, 1 } },
	};
	glUniform3fv(program_uniform(program, "ss_levels"), 1, formats[format].levels);
	glUniform3fv(program_uniform(program, "ss_widen"), 1, formats[format].widen);
}

static void set_table(const struct program *program, struct table_texture *table,
                      enum scanstage_format target)
{
	static const float narrow[] = { 8, 4, 8 }, wide[] = { 1, 1, 1 };
	glUniform3fv(program_uniform(program, "ss_step"), 1,
	             target == SCANSTAGE_FORMAT_RGB565 ? narrow : wide);
	glUniform1i(program_uniform(program, "ss_table"), TABLE_UNIT);
	glActiveTexture(GL_TEXTURE0 + TABLE_UNIT);
	texture_bind(&table->texture, false);
	glActiveTexture(GL_TEXTURE0);
}

/* How many of `axis` it takes to reach `offset`. The canvas's axes are at right angles. */
static float along(struct vec3 axis, struct vec2 offset)
{
	return (float)((axis.x * offset.x + axis.y * offset.y) /
	               (axis.x * axis.x + axis.y * axis.y));
}

/*
 * The shader works out each pixel's place from whole numbers. Interpolation would round another
 * way in a packed target or a strip of a capture, and show another picture there.
 */
static void set_placement(const struct program *program, const struct affine *placement)
{
	const struct {
		const char *name;
		struct vec2 offset;
	} vectors[] = {
		{ "ss_origin", { 0.5 - placement->origin.x, 0.5 - placement->origin.y } },
		{ "ss_across", { 1, 0 } },
		{ "ss_down", { 0, 1 } },
	};
	for (size_t i = 0; i < LENGTH(vectors); i++)
		glUniform2f(program_uniform(program, vectors[i].name),
		            along(placement->x, vectors[i].offset),
		            along(placement->y, vectors[i].offset));
}

/* The texel to clear the target to. */
static struct color border_color(const struct table_texture *table, enum scanstage_format target)
{
	if (is_packed(target)) {
		uint8_t pixel = table ? table->darkest : 0;
		return (struct color){ pixel, pixel, pixel, pixel };
	}
	uint32_t color = table ? table->palette.colors[table->darkest] : 0;
	color = pixel_to_color(pixel_from_color(color, target), target);
	return (struct color){ (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255 };
}

/* Covers the texels of `area` that hold a pixel whose centre is on the canvas. */
static void emit_canvas(struct batch *batch, const struct program *program, struct rect canvas,
                        struct box area, int pixels_per_texel)
{
	struct rect shown =
		rect_intersect(canvas, (struct rect){ area.x, area.y, area.width, area.height });
	if (rect_is_empty(shown))
		return;
	float left = (float)ceil(shown.x - 0.5), right = (float)ceil(shown.x + shown.width - 0.5);
	glUniform2f(program_uniform(program, "ss_columns"), left, right - 1);

	float span = (float)pixels_per_texel;
	float u[] = { floorf(left / span), ceilf(right / span) };
	float v[] = { (float)ceil(shown.y - 0.5), (float)ceil(shown.y + shown.height - 0.5) };
	struct vertex *corners = batch_add_quad(batch);
	for (int i = 0; i < 4; i++) {
		corners[i] = (struct vertex){ .w = 1, .u = u[i == 1 || i == 2], .v = v[i >= 2] };
		corners[i].x = corners[i].u - (float)area.x / span;
		corners[i].y = corners[i].v - (float)area.y;
	}
}

void presenter_draw(struct presenter *presenter, struct batch *batch, struct texture *canvas,
                    const struct presentation *presentation, const struct present_target *target)
{
	const struct affine *placement = &presentation->placement;
	struct vec2 scale = { hypot(placement->x.x, placement->x.y),
		              hypot(placement->y.x, placement->y.y) };
	bool whole = scale.x == floor(scale.x) && scale.y == floor(scale.y);
	const struct present_programs *programs = find_effect(presenter, presenter->effect);
	if (!programs)
		programs = whole ? &presenter->whole_scale : &presenter->fractional_scale;
	bool packed = is_packed(target->format);
	const struct program *program =
		&programs->variants[presenter->dithers * VARIANT_DITHER | packed * VARIANT_PACKED];

	int pixels_per_texel = packed ? 4 : 1;
	struct color border = border_color(presenter->table, target->format);
	batch_begin_target(batch, target->framebuffer,
	                   howmany(target->area.width, pixels_per_texel), target->area.height,
	                   &border);
	batch_set_state(batch, &(struct batch_state){ .program = program,
	                                              .texture = canvas,
	                                              .smooth = programs != &presenter->whole_scale,
	                                              .blend = BLEND_REPLACE });
	if (presenter->table)
		set_table(program, presenter->table, target->format);
	else
		set_levels(program, presenter->format);
	set_placement(program, placement);
	glUniform1f(program_uniform(program, "ss_border"), border.r);
	glUniform2f(program_uniform(program, "size"), (float)canvas->width, (float)canvas->height);
	glUniform2f(program_uniform(program, "effect_scale"), (float)scale.x, (float)scale.y);

	emit_canvas(batch, program,
	            affine_bounds(placement, (struct rect){ 0, 0, canvas->width, canvas->height }),
	            target->area, pixels_per_texel);
	batch_flush(batch);
}

/* Some drivers put off compiling until the first draw. */
static void draw_once_with_each(const struct presenter *presenter, struct batch *batch,
                                uint64_t effect)
{
	struct texture canvas, texture;
	texture_init(&canvas, 1, 1);
	texture_init(&texture, 1, 1);
	struct presenter trial = *presenter;
	trial.effect = effect;
	for (size_t i = 0; i < LENGTH(trial.whole_scale.variants); i++) {
		struct present_target target = {
			.framebuffer = texture_framebuffer(&texture),
			.format = i & VARIANT_PACKED ? trial.format : SCANSTAGE_FORMAT_XRGB8888,
			.area = { 0, 0, 1, 1 },
		};
		trial.dithers = i & VARIANT_DITHER;
		if (is_needed(presenter, i))
			presenter_draw(&trial, batch, &canvas,
			               &(struct presentation){ 1, 1, FLAT_PLACEMENT }, &target);
	}
	glFlush();
	texture_finish(&texture);
	texture_finish(&canvas);
}

const struct program *presenter_warm_up(struct presenter *presenter, struct batch *batch,
                                        const struct shader *shader, struct error *error)
{
	bool is_warm = find_effect(presenter, shader->serial);
	const struct present_programs *programs = get_effect(presenter, shader, error);
	if (!programs)
		return NULL;
	if (!is_warm)
		draw_once_with_each(presenter, batch, shader->serial);
	return &programs->variants[is_packed(presenter->format) ? VARIANT_PACKED : 0];
}
