#ifndef RENDER_PROGRAM_H
#define RENDER_PROGRAM_H

#include <GLES2/gl2.h>

#include "base/error.h"

enum attribute {
	ATTRIBUTE_POSITION,
	ATTRIBUTE_TEXCOORD,
	ATTRIBUTE_COLOR,
	ATTRIBUTE_EXTRA,
};

/* A fragment shader, linked with quad.vert. Empty when zeroed. */
struct program {
	GLuint id;
	GLint pixel_size, fog_color, fog_ramp;
};

/* `name` is a file of data/shaders. `defines` comes before its text. */
bool program_init(struct program *program, const char *name, const char *defines,
                  struct error *error);
void program_finish(struct program *program);

static inline GLint program_uniform(const struct program *program, const char *name)
{
	return glGetUniformLocation(program->id, name);
}

#endif
