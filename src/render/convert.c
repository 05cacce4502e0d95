#include "render/convert.h"

#include <stdio.h>

#include "base/log.h"
#include "render/dither.h"
#include "render/quad.h"

/* Passes and presets use these too, so both are bound for each frame. */
enum {
	CHROMA_UNIT = 1,
	THRESHOLDS_UNIT = 5,
};

void converter_init(struct converter *converter, struct batch *batch)
{
	*converter = (struct converter){ .batch = batch };
	dither_init_thresholds(&converter->thresholds);
}

void converter_finish(struct converter *converter)
{
	for (size_t i = 0; i < CONVERSIONS; i++)
		program_finish(&converter->programs[i]);
	texture_finish(&converter->thresholds);
}

static const struct program *get_program(struct converter *converter, enum conversion conversion)
{
	struct program *program = &converter->programs[conversion];
	if (program->id)
		return program;

	bool is_external = conversion >= CONVERT_EXTERNAL;
	char defines[192];
	snprintf(defines, sizeof(defines),
	         "%s#define EXTERNAL %d\n#define ALPHA %d\n#define ROUND %d\n"
	         "#define SCANOUT_BITS %d\n",
	         is_external ? "#extension GL_OES_EGL_image_external : require\n" : "", is_external,
	         conversion == CONVERT_YUVA || conversion == CONVERT_EXTERNAL_ALPHA,
	         conversion == CONVERT_YUV_ROUNDED, converter->scanout_bits);
	const char *parts[] = { defines, shader_file_text("convert.frag"), NULL };
	struct error error;
	if (!program_init_from(program, "convert.vert", parts, &error)) {
		log_bug("the driver refuses the shader convert.frag: %s", error.message);
		return NULL;
	}
	glUseProgram(program->id);
	glUniform1i(program_uniform(program, "chroma"), CHROMA_UNIT);
	glUniform1i(program_uniform(program, "thresholds"), THRESHOLDS_UNIT);
	return program;
}

static void set_matrix(const struct program *program, const struct pixel_buffer *buffer)
{
	/* The shares of red and blue in Y. */
	static const float shares[][2] = {
		[YUV_BT601] = { 0.299F, 0.114F },
		[YUV_BT709] = { 0.2126F, 0.0722F },
		[YUV_BT2020] = { 0.2627F, 0.0593F },
	};
	float red = shares[buffer->matrix][0], blue = shares[buffer->matrix][1];
	float green = 1 - red - blue;
	float luma = buffer->is_full_range ? 1 : 255.0F / 219;
	float chroma = buffer->is_full_range ? 2 : 2 * 255.0F / 224;
	float black = buffer->is_full_range ? 0 : 16.0F / 219, grey = 128.0F / 255;
	float v_red = chroma * (1 - red), u_blue = chroma * (1 - blue);
	float u_green = -u_blue * blue / green, v_green = -v_red * red / green;
	glUniform1f(program_uniform(program, "luma_gain"), luma);
	glUniform4f(program_uniform(program, "chroma_gains"), v_red, u_green, v_green, u_blue);
	glUniform3f(program_uniform(program, "offsets"), -black - grey * v_red,
	            -black - grey * (u_green + v_green), -black - grey * u_blue);
}

static void set_geometry(const struct program *program, const struct pixel_buffer *buffer)
{
	struct affine map = pixel_buffer_orientation(buffer);
	program_set_pair(program, "origin", map.origin.x, map.origin.y);
	program_set_pair(program, "across", map.x.x, map.x.y);
	program_set_pair(program, "down", map.y.x, map.y.y);
	if (!pixel_buffer_is_yuv(buffer))
		return;
	struct plane_size chroma = pixel_buffer_plane(buffer, 1);
	program_set_pair(program, "chroma_share",
	                 (double)buffer->width / (chroma.width * chroma.across),
	                 (double)buffer->height / (chroma.height * chroma.down));
}

bool converter_use(struct converter *converter, enum conversion conversion,
                   const struct pixel_buffer *buffer, struct planes *planes, bool smooth)
{
	struct batch *batch = converter->batch;
	batch_flush(batch);
	const struct program *program = get_program(converter, conversion);
	if (!program)
		return false;
	batch_set_state(batch, &(struct batch_state){ .program = program,
	                                              .texture = &planes->luma,
	                                              .smooth = smooth,
	                                              .blend = BLEND_REPLACE });
	glActiveTexture(GL_TEXTURE0 + CHROMA_UNIT);
	texture_bind(&planes->chroma, smooth);
	glActiveTexture(GL_TEXTURE0);
	texture_bind_to(&converter->thresholds, THRESHOLDS_UNIT);
	set_geometry(program, buffer);
	set_matrix(program, buffer);
	glUniform1f(program_uniform(program, "straight"), !buffer->is_premultiplied);
	program_set_pair(program, "grain", converter->dithers ? 1 : 0.5,
	                 converter->dithers ? -1 : 0);
	return true;
}

void converter_run(struct converter *converter, enum conversion conversion,
                   const struct pixel_buffer *buffer, struct planes *planes, struct texture *to)
{
	struct rect all = { 0, 0, to->width, to->height };
	batch_begin_target(converter->batch, texture_framebuffer(to), to->width, to->height,
	                   &(struct color){ 0 });
	if (!converter_use(converter, conversion, buffer, planes, false))
		return;
	quad_emit(converter->batch,
	          &(struct textured_quad){ .placement = &FLAT_PLACEMENT,
	                                   .shape = all,
	                                   .texels = all,
	                                   .unit = { 1 / all.width, 1 / all.height } },
	          &FLAT_VOLUME(all));
	batch_flush(converter->batch);
}
