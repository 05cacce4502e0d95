#ifndef RENDER_CANVAS_H
#define RENDER_CANVAS_H

#include "render/atlas.h"
#include "render/batch.h"

/* Draws a draw list into a texture of the list's size. */
struct canvas {
	struct batch *batch;
	struct atlas atlas;
	struct program sprite_program;
	struct texture texture;
};

/* Needs canvas_finish even if it fails. */
bool canvas_init(struct canvas *canvas, struct batch *batch, struct error *error);
void canvas_finish(struct canvas *canvas);

void canvas_draw(struct canvas *canvas, const struct draw_list *list);

#endif
