#ifndef RENDER_PRESENT_H
#define RENDER_PRESENT_H

#include "render/batch.h"
#include "render/renderer.h"

struct output_effect {
	uint64_t serial; /* of its shader, which is built in and so never goes away */
	struct program program;
};

/* The last pass: scales and turns the canvas, runs the output effect, and quantises. */
struct presenter {
	struct program whole_scale, fractional_scale;
	ARRAY(struct output_effect) effects;
	uint64_t chosen; /* the serial of the effect to run, or 0 */
};

/* Needs presenter_finish even if it fails. */
bool presenter_init(struct presenter *presenter, struct error *error);
void presenter_finish(struct presenter *presenter);

/* Compiles an effect for the whole output, and draws with it once. The error is the compiler's. */
const struct program *presenter_warm_up(struct presenter *presenter, struct batch *batch,
                                        const struct shader *shader, struct error *error);
/* Takes the list's output effect, or its lack of one, for the draws that follow. */
void presenter_choose_effect(struct presenter *presenter, const struct draw_list *list);

/* Draws the part `area` of the output into `framebuffer`, which has that part's size. */
void presenter_draw(struct presenter *presenter, struct batch *batch, struct texture *canvas,
                    const struct presentation *presentation, GLuint framebuffer, struct box area);

#endif
