#ifndef TESTS_BENCH_BARE_H
#define TESTS_BENCH_BARE_H

#include <GLES2/gl2.h>

#include "ours.h"
#include "render/egl.h"

/* Starts a bare GLES 2.0 program, with a target like ours. Returns its shaders, which are in use.
 */
GLuint bare_init(struct egl *egl, int width, int height, const char *vertex, const char *fragment);
/* Gives the attribute `name` its numbers, from the array buffer that is bound. */
void bare_point_at(GLuint program, const char *name, GLint size, GLenum type, GLsizei stride,
                   size_t offset);
/* Fails if more than `share` of the pixels that ours has lit differ by over two levels. */
void bare_check_frame(const struct egl *egl, struct compositor *ours, double share);

#endif
