#ifndef RENDER_TRIAL_H
#define RENDER_TRIAL_H

#include "render/batch.h"

/*
 * Drivers finish a program at its first draw, and again for each format of target and texture and
 * each way of blending. These are tiny targets of the formats that frames use, to draw on earlier.
 */
struct trial {
	struct batch *batch;
	struct texture picture, page, canvas, rounded;
	GLuint buffer;     /* the framebuffer of one of the output's */
	bool takes_scenes; /* frames may be drawn straight into such a buffer */
	bool is_software;
	bool sees_failures; /* of a draw */
};

void trial_init(struct trial *trial, struct batch *batch, GLuint buffer);
void trial_finish(struct trial *trial);

/* Draws one pixel. `state` needs no textures. Returns false if the driver left the draw out. */
bool trial_draw(struct trial *trial, GLuint framebuffer, struct batch_state state, bool is_pass);
/* Finds out, with a program that is sure to work, whether trial_draw can tell. */
void trial_calibrate(struct trial *trial, const struct program *program);

#endif
