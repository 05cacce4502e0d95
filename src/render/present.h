#ifndef RENDER_PRESENT_H
#define RENDER_PRESENT_H

#include "render/batch.h"
#include "render/renderer.h"

/* The last pass: scales, turns and quantises the canvas into a buffer for the screen. */
struct presenter {
	struct program whole_scale, fractional_scale;
};

/* Needs presenter_finish even if it fails. */
bool presenter_init(struct presenter *presenter, struct error *error);
void presenter_finish(struct presenter *presenter);

/* Draws the part `area` of the output into `framebuffer`, which has that part's size. */
void presenter_draw(struct presenter *presenter, struct batch *batch, struct texture *canvas,
                    const struct presentation *presentation, GLuint framebuffer, struct box area);

#endif
