#ifndef RENDER_PROGRAM_H
#define RENDER_PROGRAM_H

#include <GLES2/gl2.h>

#include "base/array.h"
#include "base/error.h"

/* Eight, which is all that GLES 2.0 promises. */
enum attribute {
	ATTRIBUTE_POSITION,
	ATTRIBUTE_TEXCOORD,
	ATTRIBUTE_COLOR,
	ATTRIBUTE_EXTRA,
	ATTRIBUTE_SOURCE,
	ATTRIBUTE_INPUT,
	ATTRIBUTE_FRAME,
	ATTRIBUTE_FILL,
	ATTRIBUTE_COUNT,
};

struct program_uniform {
	char *name; /* an array's has no brackets */
	GLint location;
	GLenum type;
	GLint array_size;
	int count; /* of numbers in all of it; 0 for a sampler */
};

/* Empty when zeroed. */
struct program {
	GLuint id;
	ARRAY(struct program_uniform) uniforms;
	GLint pixel_size, fog_color, fog_ramp;
};

/* `name` is a file of data/shaders, without its folder. */
const char *shader_file_text(const char *name);

/* The fragment shader `name`, after `defines`, with quad.vert. */
bool program_init(struct program *program, const char *name, const char *defines,
                  struct error *error);
/* `fragment_parts` starts with defines, and ends with NULL. The error is the compiler's text. */
bool program_init_from(struct program *program, const char *vertex_name,
                       const char *const *fragment_parts, struct error *error);
/* The same from the parts of two whole texts. */
bool program_init_whole(struct program *program, const char *const *vertex_parts,
                        const char *const *fragment_parts, struct error *error);
void program_finish(struct program *program);

/* -1, which GL ignores, if the program has no use for it. */
GLint program_uniform(const struct program *program, const char *name);
void program_set_pair(const struct program *program, const char *name, double x, double y);
/* Sets a uniform of any type of the program in use, if it has one that `count` numbers suit. */
void program_set(const struct program *program, const char *name, const float *numbers, int count);

/* The files of data/shaders, built into the program. Ends with an empty entry. */
extern const struct shader_file {
	const char *name, *text;
} shader_files[];

#endif
