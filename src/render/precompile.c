#include "render/precompile.h"

#include <string.h>

#include "render/gl.h"

static void GL_APIENTRY note_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                     GLsizei length, const GLchar *message, const void *flushed)
{
	*(bool *)flushed |= strstr(message, "to process new clear") != NULL;
}

/*
 * If vc4 runs out of registers for a program, it skips the draw with no error. All that shows is
 * that a clear then has no draw to flush, which it otherwise remarks on.
 */
static bool clear_flushes_a_draw(void)
{
	PFNGLDEBUGMESSAGECALLBACKKHRPROC listen =
		PROC(PFNGLDEBUGMESSAGECALLBACKKHRPROC, glDebugMessageCallbackKHR);
	bool flushed = false;
	listen(note_message, &flushed);
	glEnable(GL_DEBUG_OUTPUT_KHR);
	glClear(GL_COLOR_BUFFER_BIT);
	glDisable(GL_DEBUG_OUTPUT_KHR);
	listen(NULL, NULL);
	return flushed;
}

bool precompiler_end_draw(const struct precompiler *precompiler)
{
	bool was_drawn = !precompiler->sees_failures || precompiler->batch->has_left_out ||
	                 clear_flushes_a_draw();
	glFlush();
	return was_drawn;
}

static void cover_pixel(struct batch *batch)
{
	batch_add_upright(batch, &(struct upright_quad){ .x = { 0, 1 }, .y = { 0, 1 } });
	batch_flush(batch);
}

/* `state` may lack textures. Returns false if the driver left the draw out. */
static bool draw_pixel(struct precompiler *precompiler, GLuint framebuffer,
                       struct batch_state state, bool is_pass)
{
	struct batch *batch = precompiler->batch;
	state.texture = state.texture ? state.texture : &precompiler->picture;
	state.second_texture = is_pass ? &precompiler->picture : NULL;
	batch_begin_target(batch, framebuffer, 1, 1, &COLOR_BLACK);
	batch_set_state(batch, &state);
	batch->pass_vertex = (struct pass_vertex){ .frame = { 1, 1 } };
	cover_pixel(batch);
	return precompiler_end_draw(precompiler);
}

void precompiler_init(struct precompiler *precompiler, struct batch *batch, GLuint buffer,
                      const struct program *plain, bool is_software)
{
	*precompiler = (struct precompiler){ .batch = batch,
		                             .buffer = buffer,
		                             .is_software = is_software };
	/* llvmpipe also compiles anew for a side that is no power of two, as on most canvases. */
	texture_resize(&precompiler->page, 4, 4);
	texture_resize_as(&precompiler->picture, texture_format_for_sprites(is_software),
	                  GL_UNSIGNED_BYTE, 4, 4);
	texture_resize_bgra(&precompiler->canvas, 3, 3);
	texture_resize_bgra(&precompiler->rounded, 3, 3);

	/* Finds out whether a draw that is left out can be told from one that is made. */
	precompiler->sees_failures = gl_has_extension("GL_KHR_debug");
	precompiler->sees_failures &=
		draw_pixel(precompiler, texture_framebuffer(&precompiler->canvas),
	                   (struct batch_state){ .program = plain }, false);
}

void precompiler_finish(struct precompiler *precompiler)
{
	texture_finish(&precompiler->page);
	texture_finish(&precompiler->picture);
	texture_finish(&precompiler->canvas);
	texture_finish(&precompiler->rounded);
}

/* Software compiles so slowly that its rare cases are left for the frames that meet them. */
static bool draw_in_scenes(struct precompiler *precompiler, struct batch_state state, bool is_pass)
{
	bool is_rare = is_pass && precompiler->is_software;
	return (is_rare ||
	        draw_pixel(precompiler, texture_framebuffer(&precompiler->page), state, is_pass)) &&
	       draw_pixel(precompiler, texture_framebuffer(&precompiler->canvas), state, is_pass) &&
	       (!precompiler->takes_scenes ||
	        draw_pixel(precompiler, precompiler->buffer, state, is_pass));
}

/* Those have textures of their own. A side is a power of two where one is cut, or off screen. */
static bool draw_large_picture(struct drawer *drawer, struct precompiler *precompiler, size_t index)
{
	static const struct {
		int width, height;
		bool smooth;
	} kinds[] = {
		{ 3, 3, false }, { 3, 3, true }, { 4, 3, true }, { 3, 4, true }, { 4, 4, false }
	};
	if (!precompiler->is_software || index >= LENGTH(kinds))
		return false;
	struct texture texture = { 0 };
	struct batch_state state = { drawer_sprite_program(drawer, 0), .texture = &texture,
		                     .smooth = kinds[index].smooth };
	if (texture_resize(&texture, kinds[index].width, kinds[index].height))
		draw_in_scenes(precompiler, state, false);
	if (texture.id && !state.smooth)
		draw_in_scenes(
			precompiler,
			(struct batch_state){ &drawer->untinted_program, .texture = &texture },
			false);
	/* As an opaque changing picture is drawn, which is never cut. */
	state.blend = BLEND_REPLACE;
	if (texture.width == 3 && texture.height == 3)
		draw_in_scenes(precompiler, state, false);
	texture_finish(&texture);
	return true;
}

static void convert_on(struct converter *converter, enum conversion conversion,
                       struct planes *planes, GLuint framebuffer, bool smooth)
{
	static const struct pixel_buffer buffer = { .format = BUFFER_YUV444, 3, 3 };
	struct batch *batch = converter->batch;
	batch_begin_target(batch, framebuffer, 1, 1, &COLOR_BLACK);
	if (converter_use(converter, conversion, &buffer, planes, smooth))
		cover_pixel(batch);
	glFlush();
}

/* The driver adds to an external program for each format, which only a dma-buf can make it do. */
static void draw_conversion(struct drawer *drawer, struct precompiler *precompiler,
                            enum conversion conversion, bool smooth)
{
	struct converter *converter = &drawer->frames.converter;
	bool is_plain = conversion == CONVERT_YUV, is_rounded = conversion == CONVERT_YUV_ROUNDED;
	if ((conversion >= CONVERT_EXTERNAL && !drawer->frames.imports) ||
	    (is_rounded && !precompiler->takes_frames) ||
	    (smooth && !(precompiler->is_software && (is_plain || is_rounded))))
		return;
	static const uint8_t bytes[2 * 3 * 3];
	struct planes planes = { 0 };
	GLenum luma = conversion == CONVERT_YUVA ? GL_LUMINANCE_ALPHA : GL_LUMINANCE;
	texture_upload(&planes.luma, (struct texels){ luma, 3, 3, bytes });
	texture_upload(&planes.chroma, (struct texels){ GL_LUMINANCE_ALPHA, 3, 3, bytes });
	if (!is_rounded)
		convert_on(converter, conversion, &planes, texture_framebuffer(&precompiler->page),
		           smooth);
	if (is_plain || is_rounded)
		convert_on(converter, conversion, &planes,
		           texture_framebuffer(&precompiler->canvas), smooth);
	if (is_rounded || (is_plain && (precompiler->takes_scenes || precompiler->takes_frames)))
		convert_on(converter, conversion, &planes, precompiler->buffer, smooth);
	texture_finish(&planes.luma);
	texture_finish(&planes.chroma);
}

/* As screen views and photographs are drawn in a format that is rounded. */
static void draw_dithered(struct drawer *drawer, struct precompiler *precompiler)
{
	static const enum blend blends[] = { BLEND_NORMAL, BLEND_REPLACE };
	for (size_t i = 0; drawer_dithers(drawer) && i < LENGTH(blends); i++) {
		struct batch_state state = { drawer_sprite_program(drawer, SPRITE_DITHER),
			                     .blend = blends[i] };
		draw_pixel(precompiler, texture_framebuffer(&precompiler->canvas), state, false);
		if (!precompiler->takes_frames)
			continue;
		draw_pixel(precompiler, precompiler->buffer, state, false);
		state.program = drawer_sprite_program(drawer, 0);
		draw_pixel(precompiler, precompiler->buffer, state, false);
	}
}

static void draw_in_blends(struct precompiler *precompiler, const struct program *program,
                           enum blend first, enum blend last)
{
	for (enum blend blend = first; blend <= last; blend++)
		draw_in_scenes(precompiler, (struct batch_state){ program, .blend = blend }, false);
}

/* The two programs that nearly all quads have. */
static void draw_plain(struct drawer *drawer, struct precompiler *precompiler)
{
	struct batch_state state = { .program = &drawer->untinted_program };
	draw_in_scenes(precompiler, state, false);
	if (precompiler->takes_frames)
		draw_pixel(precompiler, precompiler->buffer, state, false);

	state.program = drawer_sprite_program(drawer, 0);
	draw_in_scenes(precompiler, state, false);
	draw_in_blends(precompiler, state.program, BLEND_MULTIPLY, BLEND_REPLACE);
	draw_pixel(precompiler, texture_framebuffer(&precompiler->page),
	           (struct batch_state){ state.program, .blend = BLEND_MASK }, false);
	/* Only software compiles for each filter. */
	state.smooth = true;
	if (precompiler->is_software)
		draw_in_scenes(precompiler, state, false);
}

static void draw_special(struct precompiler *precompiler, const struct program *program)
{
	draw_in_scenes(precompiler, (struct batch_state){ .program = program }, false);
	if (!precompiler->is_software)
		draw_in_blends(precompiler, program, BLEND_MULTIPLY, BLEND_SCREEN);
}

static void draw_sprite(struct drawer *drawer, struct precompiler *precompiler, unsigned variant)
{
	bool is_possible =
		variant & SPRITE_REPEAT || !(variant & (SPRITE_ANTIALIAS | SPRITE_PIECE));
	if (variant == 0)
		draw_plain(drawer, precompiler);
	else if (variant == SPRITE_DITHER)
		draw_dithered(drawer, precompiler);
	else if (is_possible && !(precompiler->is_software && variant & SPRITE_PIECE))
		draw_special(precompiler, drawer_sprite_program(drawer, variant));
}

bool precompile_drawer(struct drawer *drawer, struct precompiler *precompiler, size_t index)
{
	const size_t sprites = 2 * (size_t)CONVERSIONS, light = sprites + SPRITE_VARIANTS;
	if (index < sprites)
		draw_conversion(drawer, precompiler, (enum conversion)(index / 2), index % 2);
	else if (index < light)
		draw_sprite(drawer, precompiler, (unsigned)(index - sprites));
	else if (index == light)
		draw_special(precompiler, &drawer->light_program);
	else
		return draw_large_picture(drawer, precompiler, index - light - 1);
	return true;
}

/* vc4 compiles a program anew once depth is tested, as it is for billboards and floors. */
static void draw_among_meshes(struct drawer *drawer, struct precompiler *precompiler)
{
	static const unsigned variants[] = { 0, SPRITE_REPEAT, SPRITE_REPEAT | SPRITE_ANTIALIAS };
	struct texture *canvas = &precompiler->canvas;
	GLuint framebuffer = texture_framebuffer(canvas);
	struct depth_buffers depth = { 0 };
	batch_begin_target(drawer->batch, framebuffer, canvas->width, canvas->height, NULL);
	if (depth_attach(&depth, drawer->batch, drawer->batch->clip)) {
		glEnable(GL_DEPTH_TEST);
		glDepthMask(GL_FALSE);
		for (size_t i = 0; i < 2 * LENGTH(variants); i++) {
			unsigned variant = variants[i / 2] | (i % 2 ? SPRITE_FOG : 0);
			struct batch_state state = { .program = drawer_sprite_program(drawer,
				                                                      variant) };
			draw_pixel(precompiler, framebuffer, state, false);
		}
		depth_detach(&depth);
	}
	depth_buffers_finish(&depth);
}

/*
 * A program with no texture of its own, as for a plain part or a clear, leaves the last draw's in
 * place, and vc4 compiles it anew for each kind. So one round follows a sprite, and one a mesh.
 */
static bool draw_meshes_on(struct drawer *drawer, struct precompiler *precompiler,
                           GLuint framebuffer, int size, uint64_t kinds, struct error *error)
{
	bool takes_rare = !precompiler->is_software, ok = true;
	if (takes_rare)
		draw_pixel(precompiler, framebuffer,
		           (struct batch_state){ .program = drawer_sprite_program(drawer, 0) },
		           false);
	for (int round = 0; ok && round <= takes_rare; round++) {
		batch_begin_target(drawer->batch, framebuffer, size, size, &COLOR_BLACK);
		ok = meshes_warm_up(&drawer->meshes, kinds, takes_rare, error);
	}
	return ok;
}

bool precompile_model(struct drawer *drawer, struct precompiler *precompiler,
                      const struct model *model, struct error *error)
{
	bool takes_rare = !precompiler->is_software;
	uint64_t kinds = meshes_kinds_of(model, takes_rare);
	struct texture *canvas = &precompiler->canvas, *page = &precompiler->page;
	if (!draw_meshes_on(drawer, precompiler, texture_framebuffer(canvas), canvas->width, kinds,
	                    error) ||
	    (takes_rare && !draw_meshes_on(drawer, precompiler, texture_framebuffer(page),
	                                   page->width, kinds, error)) ||
	    (precompiler->takes_scenes &&
	     !draw_meshes_on(drawer, precompiler, precompiler->buffer, TINY_SIZE, kinds, error)))
		return false;
	if (takes_rare && !drawer->meshes.warm_kinds)
		draw_among_meshes(drawer, precompiler);
	drawer->meshes.warm_kinds |= kinds;
	return true;
}

const struct program *precompile_effect(struct drawer *drawer, struct precompiler *precompiler,
                                        struct shader *shader, struct error *error)
{
	effect_programs_collect(&drawer->effects); /* no frame may come to do so */
	bool is_warm = effect_programs_has(&drawer->effects, shader);
	const struct program *programs = effect_programs_get(&drawer->effects, shader, error);
	if (is_warm || !programs)
		return programs;

	bool runs = draw_in_scenes(
		precompiler, (struct batch_state){ .program = &programs[shader->passes] }, true);
	for (int pass = 0; runs && pass < shader->passes; pass++)
		runs = draw_pixel(precompiler, texture_framebuffer(&precompiler->page),
		                  (struct batch_state){ &programs[pass], .blend = BLEND_REPLACE },
		                  true);
	if (runs)
		return programs;
	effect_programs_drop(&drawer->effects, shader);
	error_format(error, "the GPU has too few registers for the shader; keep fewer values at "
	                    "once, or split it into two effects");
	return NULL;
}
