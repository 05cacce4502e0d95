#ifndef RENDER_EFFECTS_H
#define RENDER_EFFECTS_H

#include "base/array.h"
#include "draw/list.h"
#include "render/program.h"
#include "render/texture.h"

/* The programs of effects, compiled on request and kept for as long as their shaders live. */
struct effect_programs {
	struct list compiled, pictures;
	ARRAY(struct program) dead; /* to delete once our context is current */
	struct texture noise;
};

void effect_programs_init(struct effect_programs *programs);
void effect_programs_finish(struct effect_programs *programs);
void effect_programs_collect(struct effect_programs *programs);

/*
 * One program for each of the shader's passes, then the last again with the tint that it
 * needs to be drawn straight into the scene; or NULL, and what the compiler said.
 */
const struct program *effect_programs_get(struct effect_programs *programs, struct shader *shader,
                                          struct error *error);
bool effect_programs_has(const struct effect_programs *programs, const struct shader *shader);
/* Only for one that it has. */
void effect_programs_drop(struct effect_programs *programs, const struct shader *shader);

void effect_program_report(const struct program *program, struct shader_report *report);

/* Sets the uniforms that come from the effect and the time. `program` must be in use. */
void effect_program_set_up(struct effect_programs *programs, const struct program *program,
                           const struct draw_list *list, const struct draw_pass *pass);

#endif
