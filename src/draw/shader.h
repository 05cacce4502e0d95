#ifndef DRAW_SHADER_H
#define DRAW_SHADER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"

#define MAX_SHADER_PASSES 2
#define MAX_UNIFORM_NUMBERS 20
#define MAX_SHADER_TEXTURES 4
/*
 * Without a period, `time` goes back by an hour, which a float keeps to a quarter of a millisecond.
 * The texels do so one by one, in the seconds after it.
 */
#define TIME_WRAP 3600
#define TIME_DISSOLVE 4

/* The text of an effect, which each renderer compiles for itself. */
struct shader {
	const char *file;                /* in data/shaders; NULL for a client's own */
	const char *declarations, *code; /* of a client's own. Only `code` has line numbers */
	const struct preset *preset;     /* in place of all those */
	double period;                   /* the seconds after which it repeats; 0 if unknown */
	int passes;
	bool whole_output;       /* runs in the last pass, not in a chain */
	bool in_place;           /* reads only the texel that it writes, and leaves clear ones be */
	bool has_compiled;       /* for every screen */
	uint64_t serial;         /* see attachments_init */
	struct list attachments; /* attachment.link */
};

/* Call it once the members before `serial` are set. */
void shader_init(struct shader *shader);
void shader_finish(struct shader *shader);

/* A value for the uniform of that name, whatever its type in the shader. */
struct draw_uniform {
	const char *name;
	int count;
	float numbers[MAX_UNIFORM_NUMBERS];
	struct image *image; /* for a sampler, whose numbers only tell pictures apart */
};

/* What a compiled shader turned out to use. */
struct shader_report {
	bool uses_time;
	int uniform_count; /* that the text declares, which may be more than are kept */
	struct shader_uniform {
		char name[64];
		int count; /* of numbers; 0 for a type that numbers cannot set */
	} uniforms[32];
};

#endif
