/*
 * Takes the place of render/egl.c, so that the real renderer runs with no driver. With no context,
 * libglvnd makes every GL call do nothing. Only those whose results are needed are here, and those
 * that read our memory, so that ASan sees them do it.
 */
#include <GLES2/gl2.h>
#include <string.h>

#include "output/pacer.h"
#include "render/egl.h"

void hold_no_time(struct pacer *pacer) __asm__("__wrap_pacer_hold");
void real_hold(struct pacer *pacer) __asm__("__real_pacer_hold");

/* No frame waits for a refresh. */
void hold_no_time(struct pacer *pacer)
{
	pacer_hurry(pacer);
	real_hold(pacer);
}

bool egl_init(struct egl *egl, struct gbm_device *gbm, bool in_software, struct error *error)
{
	egl->renderer = "none";
	return true;
}

void egl_finish(struct egl *egl)
{
}

void egl_make_current(const struct egl *egl)
{
}

const GLubyte *glGetString(GLenum name)
{
	return (const GLubyte *)"none";
}

void glGetIntegerv(GLenum pname, GLint *data)
{
	*data = 2048;
}

void glGetShaderiv(GLuint shader, GLenum pname, GLint *params)
{
	*params = pname == GL_COMPILE_STATUS;
}

void glGetProgramiv(GLuint program, GLenum pname, GLint *params)
{
	*params = pname == GL_LINK_STATUS;
}

GLenum glCheckFramebufferStatus(GLenum target)
{
	return GL_FRAMEBUFFER_COMPLETE;
}

GLuint glCreateProgram(void)
{
	static GLuint last_name;
	return ++last_name;
}

void glGenTextures(GLsizei n, GLuint *textures)
{
	for (GLsizei i = 0; i < n; i++)
		textures[i] = glCreateProgram();
}

void glGenFramebuffers(GLsizei n, GLuint *framebuffers)
{
	glGenTextures(n, framebuffers);
}

static void read_memory(const void *bytes, size_t size)
{
	static uint8_t sink[4096] __attribute__((used));
	for (size_t at = 0; bytes && at < size; at += sizeof(sink))
		memcpy(sink, (const uint8_t *)bytes + at, MIN(size - at, sizeof(sink)));
}

void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
	read_memory(data, (size_t)size);
}

void glTexSubImage2D(GLenum target, GLint level, GLint xoffset, GLint yoffset, GLsizei width,
                     GLsizei height, GLenum format, GLenum type, const void *pixels)
{
	size_t size = format == GL_LUMINANCE || format == GL_ALPHA ? 1
	              : format == GL_LUMINANCE_ALPHA               ? 2
	                                                           : 4;
	read_memory(pixels, size * (size_t)width * (size_t)height);
}
