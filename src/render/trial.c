#include "render/trial.h"

#include <EGL/egl.h>
#include <string.h>

void trial_init(struct trial *trial, struct batch *batch, GLuint buffer)
{
	*trial = (struct trial){ .batch = batch, .buffer = buffer };
	/* llvmpipe also compiles anew for a side that is no power of two, as on most canvases. */
	texture_init(&trial->page, 4, 4);
	texture_init(&trial->picture, 4, 4);
	texture_resize_bgra(&trial->canvas, 3, 3);
	texture_resize_bgra(&trial->rounded, 3, 3);
}

void trial_finish(struct trial *trial)
{
	texture_finish(&trial->page);
	texture_finish(&trial->picture);
	texture_finish(&trial->canvas);
	texture_finish(&trial->rounded);
}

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

bool trial_draw(struct trial *trial, GLuint framebuffer, struct batch_state state, bool is_pass)
{
	struct batch *batch = trial->batch;
	struct render_stats last_frame = batch->stats;
	state.texture = &trial->picture;
	state.second_texture = is_pass ? &trial->picture : NULL;
	batch_begin_target(batch, framebuffer, 1, 1, &COLOR_BLACK);
	batch_set_state(batch, &state);
	batch->pass_vertex = (struct pass_vertex){ .frame = { 1, 1 } };
	struct vertex *corners = batch_add_quad(batch);
	for (int i = 0; i < 4; i++)
		corners[i] = (struct vertex){ .x = i == 1 || i == 2, .y = i >= 2, .w = 1 };
	batch_flush(batch);
	bool was_drawn = !trial->sees_failures || batch->has_left_out || clear_flushes_a_draw();
	glFlush();
	batch->stats = last_frame;
	return was_drawn;
}

void trial_calibrate(struct trial *trial, const struct program *program)
{
	trial->sees_failures = strstr((const char *)glGetString(GL_EXTENSIONS), "GL_KHR_debug");
	trial->sees_failures &= trial_draw(trial, texture_framebuffer(&trial->canvas),
	                                   (struct batch_state){ .program = program }, false);
}
