#ifndef SCENE_EFFECTS_GLSL_H
#define SCENE_EFFECTS_GLSL_H

#include "base/error.h"

#define MAX_CODE_SIZE (64 << 10)
#define MAX_UNIFORMS 32
#define MAX_UNIFORM_NAME 63

struct glsl_uniform {
	char name[MAX_UNIFORM_NAME + 1];
	enum glsl_scalar {
		GLSL_FLOAT,
		GLSL_INT,
		GLSL_BOOL,
		GLSL_SAMPLER,
	} scalar;
	int count;     /* of numbers in all */
	bool is_color; /* a vec3 or vec4 that is set as a colour */
};

/*
 * A client's shader, made ready for the compiler. Its uniforms are read from the text, since a
 * driver forgets those that are unused and shortens arrays. All else is the compiler's to judge.
 */
struct glsl {
	char *code;         /* line for line the client's */
	char *declarations; /* of the uniforms that were added */
	int uniform_count, sampler_count;
	struct glsl_uniform uniforms[MAX_UNIFORMS];
};

/* Call glsl_finish even if it fails. */
bool glsl_init(struct glsl *glsl, const char *text, struct error *error);
void glsl_finish(struct glsl *glsl);

struct glsl_uniform *glsl_find_uniform(struct glsl *glsl, const char *name);
/* Declares a uniform that the code does not: a scalar, a vector, a mat3, a mat4 or an array. */
bool glsl_add_uniform(struct glsl *glsl, const char *name, enum glsl_scalar scalar, int count,
                      struct error *error);
/* Whether `name` is a word of the code, outside its comments. */
bool glsl_mentions(const struct glsl *glsl, const char *name);

#endif
