#ifndef RENDER_GL_H
#define RENDER_GL_H

#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <stdbool.h>
#include <string.h>

/* A function of an extension, of GL or of EGL. */
#define PROC(type, name) ((type)eglGetProcAddress(#name))

static inline bool gl_has_extension(const char *name)
{
	return strstr((const char *)glGetString(GL_EXTENSIONS), name);
}

/* At `offset` in the array buffer that is bound. Whole numbers are read as from 0 to 1. */
static inline void gl_point_attribute(GLuint attribute, GLint size, GLenum type, GLsizei stride,
                                      size_t offset)
{
	glVertexAttribPointer(attribute, size, type, type != GL_FLOAT, stride,
	                      (const void *)offset); /* NOLINT(performance-no-int-to-ptr) */
}

/* Returns false if the driver has no memory for it. Drawing from it would then be undefined. */
static inline bool gl_fill_buffer(GLenum target, const void *items, size_t bytes, GLenum usage)
{
	glGetError(); /* or an earlier one would hide ours */
	glBufferData(target, (GLsizeiptr)bytes, items, usage);
	return glGetError() != GL_OUT_OF_MEMORY;
}

#endif
