/*
 * Preloaded into the daemon, this prints a line before each link and each draw, between the
 * driver's own reports of what it compiles. It works out the pixels of a draw from the vertices,
 * and shares no code with the daemon.
 */
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

/* Positions are the first attribute, and their buffer is the last to be filled before a draw. */
static char *vertices;

EXPORT void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
	if (target == GL_ARRAY_BUFFER) {
		free(vertices);
		vertices = malloc((size_t)size);
		memcpy(vertices, data, (size_t)size);
	}
	REAL(glBufferData)(target, size, data, usage);
}

/* A fragment shader's second part is its defines, which say what variant it is. */
EXPORT void glShaderSource(GLuint shader, GLsizei count, const GLchar *const *string,
                           const GLint *length)
{
	GLint type;
	glGetShaderiv(shader, GL_SHADER_TYPE, &type);
	if (type == GL_FRAGMENT_SHADER) {
		fputs("trace: source ", stderr);
		for (const char *at = string[1]; *at; at++)
			fputc(*at == '\n' ? ' ' : *at, stderr);
		fputc('\n', stderr);
	}
	REAL(glShaderSource)(shader, count, string, length);
}

EXPORT void glLinkProgram(GLuint program)
{
	fprintf(stderr, "trace: link %u\n", program);
	REAL(glLinkProgram)(program);
}

static GLint get(GLenum name)
{
	GLint value;
	glGetIntegerv(name, &value);
	return value;
}

/* A quad that the scissor cuts counts whole, up to the scissor's own area. */
static double count_pixels(GLsizei quads)
{
	GLint stride, clip[4];
	glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &stride);
	glGetIntegerv(glIsEnabled(GL_SCISSOR_TEST) ? GL_SCISSOR_BOX : GL_VIEWPORT, clip);
	/* A mesh has normals, and counts as the box that it is cut to. */
	GLint extras;
	glGetVertexAttribiv(3, GL_VERTEX_ATTRIB_ARRAY_SIZE, &extras);
	if (extras == 3)
		return (double)clip[2] * clip[3];
	double pixels = 0;
	for (size_t quad = 0; quad < (size_t)quads; quad++) {
		float at[4][3];
		for (size_t i = 0; i < 4; i++)
			memcpy(at[i], vertices + (4 * quad + i) * (size_t)stride, sizeof(at[i]));
		double twice = 0;
		for (size_t i = 0; i < 4; i++) {
			const float *a = at[i], *b = at[(i + 1) % 4];
			twice += ((double)a[0] * b[1] - (double)b[0] * a[1]) / a[2] / b[2];
		}
		pixels += fmin(fabs(twice) / 2, (double)clip[2] * clip[3]);
	}
	return pixels;
}

EXPORT void glDrawElements(GLenum mode, GLsizei count, GLenum type, const void *indices)
{
	fprintf(stderr, "trace: draw %d %d %.0f\n", get(GL_CURRENT_PROGRAM),
	        glIsEnabled(GL_BLEND) ? get(GL_BLEND_SRC_RGB) + get(GL_BLEND_DST_RGB) : 0,
	        count_pixels(count / 6));
	REAL(glDrawElements)(mode, count, type, indices);
}

/* A frame ends with one of these, and so does a draw that only warms a program up. */
EXPORT void glFlush(void)
{
	fputs("trace: flush\n", stderr);
	REAL(glFlush)();
}
