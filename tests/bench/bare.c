#include "bare.h"

#include <stdlib.h>

#include "render/gl.h"
#include "render/texture.h"

static void attach_shader(GLuint program, GLenum type, const char *text)
{
	GLuint shader = glCreateShader(type);
	glShaderSource(shader, 1, &text, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
}

GLuint bare_init(struct egl *egl, int width, int height, const char *vertex, const char *fragment)
{
	struct error error;
	if (!egl_init(egl, NULL, false, &error))
		fail(error.message);
	struct texture target = { 0 };
	texture_resize_bgra(&target, width, height);
	texture_make_target(&target);
	glViewport(0, 0, width, height);
	GLuint program = glCreateProgram();
	attach_shader(program, GL_VERTEX_SHADER, vertex);
	attach_shader(program, GL_FRAGMENT_SHADER, fragment);
	glLinkProgram(program);
	glUseProgram(program);
	return program;
}

void bare_point_at(GLuint program, const char *name, GLint size, GLenum type, GLsizei stride,
                   size_t offset)
{
	GLuint index = (GLuint)glGetAttribLocation(program, name);
	gl_point_attribute(index, size, type, stride, offset);
	glEnableVertexAttribArray(index);
}

void bare_check_frame(const struct egl *egl, struct compositor *ours, double share)
{
	int width = ours->output->width, height = ours->output->height, lit = 0, different = 0;
	size_t count = (size_t)width * (size_t)height;
	uint8_t *theirs = xcalloc(count, 4), *shown = ours_read(ours);
	egl_make_current(egl);
	glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, theirs);
	for (size_t i = 0; i < count; i++) {
		int gap = 0;
		for (size_t channel = 0; channel < 3; channel++)
			gap = MAX(gap, abs(shown[3 * i + channel] - theirs[4 * i + channel]));
		lit += shown[3 * i] > 0;
		different += gap > 2;
	}
	free(shown);
	free(theirs);
	if (lit < width * height / 8 || different > lit * share)
		fail("the bare program draws another picture, so the times mean nothing");
}
