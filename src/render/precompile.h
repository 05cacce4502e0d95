#ifndef RENDER_PRECOMPILE_H
#define RENDER_PRECOMPILE_H

#include "render/drawer/drawer.h"

/* Of the precompiler's `buffer`. No less than any card's smallest. */
#define TINY_SIZE 32

/*
 * Drivers finish a program at its first draw, and again for each format of target and texture and
 * each way of blending. These are tiny targets of the formats that frames use, to draw on earlier.
 */
struct precompiler {
	struct batch *batch;
	struct texture picture, page, canvas, rounded;
	GLuint buffer;     /* the framebuffer of one of the output's */
	bool takes_scenes; /* frames may be drawn straight into such a buffer */
	bool takes_frames; /* and YUV may be rounded on its way there */
	bool is_software;
	bool sees_failures; /* of a draw */
};

/* `plain` is a program that is sure to work. */
void precompiler_init(struct precompiler *precompiler, struct batch *batch, GLuint buffer,
                      const struct program *plain, bool is_software);
void precompiler_finish(struct precompiler *precompiler);
/* After one draw on a target that was just cleared. Returns false if the driver left it out. */
bool precompiler_end_draw(const struct precompiler *precompiler);

/*
 * Draws with one of the drawer's programs, counted from 0, in every way that a frame can, so that
 * no frame has to compile. Returns false past the last.
 */
bool precompile_drawer(struct drawer *drawer, struct precompiler *precompiler, size_t index);
/* Likewise, for the programs that a model needs. */
bool precompile_model(struct drawer *drawer, struct precompiler *precompiler,
                      const struct model *model, struct error *error);
/* Likewise. Returns what effect_programs_get does, or NULL if the GPU cannot run them. */
const struct program *precompile_effect(struct drawer *drawer, struct precompiler *precompiler,
                                        struct shader *shader, struct error *error);

#endif
