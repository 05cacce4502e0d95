#include "render/precompile.h"

#include <EGL/egl.h>
#include <string.h>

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
		(PFNGLDEBUGMESSAGECALLBACKKHRPROC)eglGetProcAddress("glDebugMessageCallbackKHR");
	bool flushed = false;
	listen(note_message, &flushed);
	glEnable(GL_DEBUG_OUTPUT_KHR);
	glClear(GL_COLOR_BUFFER_BIT);
	glDisable(GL_DEBUG_OUTPUT_KHR);
	listen(NULL, NULL);
	return flushed;
}

/* `state` may lack textures. Returns false if the driver left the draw out. */
static bool draw_pixel(struct precompiler *precompiler, GLuint framebuffer,
                       struct batch_state state, bool is_pass)
{
	struct batch *batch = precompiler->batch;
	struct render_stats last_frame = batch->stats;
	state.texture = state.texture ? state.texture : &precompiler->picture;
	state.second_texture = is_pass ? &precompiler->picture : NULL;
	batch_begin_target(batch, framebuffer, 1, 1, &COLOR_BLACK);
	batch_set_state(batch, &state);
	batch->pass_vertex = (struct pass_vertex){ .frame = { 1, 1 } };
	struct vertex *corners = batch_add_quad(batch);
	for (int i = 0; i < 4; i++)
		corners[i] = (struct vertex){ .x = i == 1 || i == 2, .y = i >= 2, .w = 1 };
	batch_flush(batch);
	bool was_drawn =
		!precompiler->sees_failures || batch->has_left_out || clear_flushes_a_draw();
	glFlush();
	batch->stats = last_frame;
	return was_drawn;
}

void precompiler_init(struct precompiler *precompiler, struct batch *batch, GLuint buffer,
                      const struct program *plain)
{
	*precompiler = (struct precompiler){ .batch = batch, .buffer = buffer };
	/* llvmpipe also compiles anew for a side that is no power of two, as on most canvases. */
	texture_resize(&precompiler->page, 4, 4);
	texture_resize(&precompiler->picture, 4, 4);
	texture_resize_bgra(&precompiler->canvas, 3, 3);
	texture_resize_bgra(&precompiler->rounded, 3, 3);

	/* Finds out whether a draw that is left out can be told from one that is made. */
	precompiler->sees_failures =
		strstr((const char *)glGetString(GL_EXTENSIONS), "GL_KHR_debug");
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

/* Those have textures of their own. Only where one is cut is a side a power of two. */
static bool draw_large_picture(struct drawer *drawer, struct precompiler *precompiler, size_t index)
{
	static const struct {
		int width, height;
		bool smooth;
	} kinds[] = { { 3, 3, false }, { 3, 3, true }, { 4, 3, true }, { 3, 4, true } };
	if (!precompiler->is_software || index >= LENGTH(kinds))
		return false;
	struct texture texture = { 0 };
	struct batch_state state = { drawer_sprite_program(drawer, 0), .texture = &texture,
		                     .smooth = kinds[index].smooth };
	if (texture_resize(&texture, kinds[index].width, kinds[index].height))
		draw_in_scenes(precompiler, state, false);
	texture_finish(&texture);
	return true;
}

bool precompile_drawer(struct drawer *drawer, struct precompiler *precompiler, size_t index)
{
	if (index > SPRITE_VARIANTS)
		return draw_large_picture(drawer, precompiler, index - SPRITE_VARIANTS - 1);
	bool is_light = index == SPRITE_VARIANTS, is_plain = index == 0;
	bool is_rare = index & SPRITE_PIECE;
	if ((index & (SPRITE_ANTIALIAS | SPRITE_PIECE) && !(index & SPRITE_REPEAT)) ||
	    (precompiler->is_software && is_rare))
		return true;
	struct batch_state state = { .program = is_light ? &drawer->light_program
		                                         : drawer_sprite_program(drawer, index) };
	draw_in_scenes(precompiler, state, false);
	if (is_plain)
		draw_in_scenes(precompiler,
		               (struct batch_state){ state.program, .blend = BLEND_REPLACE },
		               false);
	/* Only software compiles for each filter. */
	if (precompiler->is_software && is_plain)
		draw_in_scenes(precompiler, (struct batch_state){ state.program, .smooth = true },
		               false);
	for (state.blend = BLEND_MULTIPLY; state.blend <= BLEND_SCREEN; state.blend++)
		if (!precompiler->is_software || is_plain)
			draw_in_scenes(precompiler, state, false);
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
