#include "render/present.h"

#include "base/log.h"
#include "render/effects.h"

bool presenter_init(struct presenter *presenter, struct error *error)
{
	*presenter = (struct presenter){ 0 };
	return program_init(&presenter->whole_scale, "present.frag", "", error) &&
	       program_init(&presenter->fractional_scale, "present.frag",
	                    "#define FRACTIONAL_SCALE\n", error);
}

void presenter_finish(struct presenter *presenter)
{
	program_finish(&presenter->whole_scale);
	program_finish(&presenter->fractional_scale);
	array_for_each(effect, &presenter->effects)
		program_finish(&effect->program);
	array_finish(&presenter->effects);
}

static const struct program *find_effect(const struct presenter *presenter, uint64_t serial)
{
	for (size_t i = 0; i < presenter->effects.count; i++)
		if (presenter->effects.items[i].serial == serial)
			return &presenter->effects.items[i].program;
	return NULL;
}

static const struct program *get_effect(struct presenter *presenter, const struct shader *shader,
                                        struct error *error)
{
	const struct program *known = find_effect(presenter, shader->serial);
	if (known)
		return known;

	const char *parts[] = { "#define OUTPUT_EFFECT\n", shader_file_text("present.frag"),
		                "\n#line 1\n", shader_file_text(shader->file), NULL };
	struct output_effect effect = { .serial = shader->serial };
	if (!program_init_from(&effect.program, "quad.vert", parts, error))
		return NULL;
	*array_push(&presenter->effects) = effect;
	return find_effect(presenter, shader->serial);
}

void presenter_choose_effect(struct presenter *presenter, const struct draw_list *list)
{
	const struct shader *shader = list->output_effect.shader;
	struct error error;
	presenter->chosen = 0;
	if (!shader)
		return;
	const struct program *program = get_effect(presenter, shader, &error);
	if (!program) {
		log_bug("a shader was drawn that does not compile: %s", error.message);
		return;
	}
	presenter->chosen = shader->serial;
	glUseProgram(program->id);
	effect_program_set_up(program, list, &list->output_effect);
}

static void set_format_uniforms(const struct program *program, enum scanstage_format format)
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

/* How many of `axis` it takes to reach `offset`. The canvas's axes are at right angles. */
static double along(struct vec3 axis, struct vec2 offset)
{
	return (axis.x * offset.x + axis.y * offset.y) / (axis.x * axis.x + axis.y * axis.y);
}

/* Not quad_emit, whose inset of turned quads would pull scanlines off their rows. */
static void emit_canvas(struct batch *batch, const struct affine *placement,
                        const struct texture *canvas)
{
	struct rect shown = rect_intersect(
		affine_bounds(placement, (struct rect){ 0, 0, canvas->width, canvas->height }),
		(struct rect){ 0, 0, batch->target_width, batch->target_height });
	if (rect_is_empty(shown))
		return;
	struct vertex *corners = batch_add_quad(batch);
	for (int i = 0; i < 4; i++) {
		double x = shown.x + (i == 1 || i == 2 ? shown.width : 0);
		double y = shown.y + (i >= 2 ? shown.height : 0);
		struct vec2 offset = { x - placement->origin.x, y - placement->origin.y };
		corners[i] = (struct vertex){
			.x = (float)x,
			.y = (float)y,
			.w = 1,
			.u = (float)(along(placement->x, offset) / canvas->width),
			.v = (float)(along(placement->y, offset) / canvas->height),
		};
	}
}

void presenter_draw(struct presenter *presenter, struct batch *batch, struct texture *canvas,
                    const struct presentation *presentation, GLuint framebuffer, struct box area)
{
	struct affine placement = presentation->placement;
	placement.origin.x -= area.x;
	placement.origin.y -= area.y;
	struct vec2 scale = { hypot(placement.x.x, placement.x.y),
		              hypot(placement.y.x, placement.y.y) };
	bool whole = scale.x == floor(scale.x) && scale.y == floor(scale.y);
	const struct program *program = find_effect(presenter, presenter->chosen);
	if (!program)
		program = whole ? &presenter->whole_scale : &presenter->fractional_scale;

	batch_begin_target(batch, framebuffer, area.width, area.height, &COLOR_BLACK);
	batch_set_state(batch, &(struct batch_state){ .program = program,
	                                              .texture = canvas,
	                                              .smooth = program != &presenter->whole_scale,
	                                              .blend = BLEND_REPLACE });
	set_format_uniforms(program, presentation->format);
	glUniform2f(program_uniform(program, "size"), (float)canvas->width, (float)canvas->height);
	glUniform2f(program_uniform(program, "effect_scale"), (float)scale.x, (float)scale.y);

	emit_canvas(batch, &placement, canvas);
	batch_flush(batch);
}

const struct program *presenter_warm_up(struct presenter *presenter, struct batch *batch,
                                        const struct shader *shader, struct error *error)
{
	bool is_warm = find_effect(presenter, shader->serial);
	const struct program *program = get_effect(presenter, shader, error);
	if (is_warm || !program)
		return program;

	struct texture canvas, target;
	texture_init(&canvas, 1, 1);
	texture_init(&target, 1, 1);
	struct presentation presentation = { 1, 1, FLAT_PLACEMENT, SCANSTAGE_FORMAT_XRGB8888 };
	uint64_t chosen = presenter->chosen;
	presenter->chosen = shader->serial;
	presenter_draw(presenter, batch, &canvas, &presentation, texture_framebuffer(&target),
	               (struct box){ 0, 0, 1, 1 });
	presenter->chosen = chosen;
	glFlush();
	texture_finish(&target);
	texture_finish(&canvas);
	return program;
}
