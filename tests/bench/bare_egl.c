/*
 * What the GL driver costs by itself. Draws once with each pair of vertex and fragment shader
 * texts among its arguments, says so, and lives until its input ends.
 */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 64

static bool start_egl(void)
{
	static const EGLint gles2[] = { EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE };
	EGLDisplay display =
		eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
	return eglInitialize(display, NULL, NULL) &&
	       eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
	                      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, gles2));
}

static GLuint create_texture(void)
{
	GLuint texture;
	glGenTextures(1, &texture);
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
	return texture;
}

static GLuint attach_shader(GLuint program, GLenum type, const char *text)
{
	GLuint shader = glCreateShader(type);
	glShaderSource(shader, 1, &text, NULL);
	glCompileShader(shader);
	glAttachShader(program, shader);
	glDeleteShader(shader);
	return shader;
}

static void draw_with(const char *vertex_text, const char *fragment_text)
{
	static const float triangle[] = { 0, 0, 1, SIDE, 0, 1, 0, SIDE, 1 };
	GLuint program = glCreateProgram();
	GLuint vertex = attach_shader(program, GL_VERTEX_SHADER, vertex_text);
	GLuint fragment = attach_shader(program, GL_FRAGMENT_SHADER, fragment_text);
	glBindAttribLocation(program, 0, "position");
	glLinkProgram(program);
	glDetachShader(program, vertex);
	glDetachShader(program, fragment);
	glUseProgram(program);
	glUniform2f(glGetUniformLocation(program, "ss_pixel_size"), 2.F / SIDE, 2.F / SIDE);
	glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, triangle);
	glEnableVertexAttribArray(0);
	glDrawArrays(GL_TRIANGLES, 0, 3);
	glFinish();
}

int main(int count, char **arguments)
{
	if (!start_egl())
		return EXIT_FAILURE;
	GLuint framebuffer;
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
	                       create_texture(), 0);
	glViewport(0, 0, SIDE, SIDE);
	create_texture();
	for (int i = 1; i + 1 < count; i += 2)
		draw_with(arguments[i], arguments[i + 1]);
	if (glGetError() != GL_NO_ERROR)
		return EXIT_FAILURE;

	puts("drawn");
	fflush(stdout);
	getchar();
	return EXIT_SUCCESS;
}
