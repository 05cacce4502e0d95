#include "render/present.h"

#include "render/quad.h"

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
	glUniform3fv(program_uniform(program, "levels"), 1, formats[format].levels);
	glUniform3fv(program_uniform(program, "widen"), 1, formats[format].widen);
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
	const struct program *program =
		whole ? &presenter->whole_scale : &presenter->fractional_scale;

	batch_begin_target(batch, framebuffer, area.width, area.height, &COLOR_BLACK);
	batch_set_state(batch, &(struct batch_state){ .program = program,
	                                              .texture = canvas,
	                                              .smooth = !whole,
	                                              .blend = BLEND_REPLACE });
	set_format_uniforms(program, presentation->format);
	glUniform2f(program_uniform(program, "canvas_size"), (float)canvas->width,
	            (float)canvas->height);
	glUniform2f(program_uniform(program, "scale"), (float)MAX(scale.x, 1),
	            (float)MAX(scale.y, 1));

	struct rect all = { 0, 0, canvas->width, canvas->height };
	quad_emit(batch, &(struct textured_quad){ &placement, all, all, COLOR_WHITE, 0 },
	          &FLAT_VOLUME(((struct rect){ 0, 0, area.width, area.height })));
	batch_flush(batch);
}
