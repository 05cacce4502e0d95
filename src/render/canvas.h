#ifndef RENDER_CANVAS_H
#define RENDER_CANVAS_H

#include "render/brush.h"

/* Draws a draw list: first its off-screen pictures, and then a texture of the list's size. */
struct canvas {
	struct brush brush;
	struct texture texture;
	ARRAY(size_t) pictures; /* of one round */
	ARRAY(struct box) boxes;
	ARRAY(struct draw_key) order, sort_space;
	bool is_whole; /* there was memory for all of the last frame */
};

/* Needs canvas_finish even if it fails. */
bool canvas_init(struct canvas *canvas, struct batch *batch, struct error *error);
void canvas_finish(struct canvas *canvas);

void canvas_draw(struct canvas *canvas, const struct draw_list *list);

/* Adds a list of colours and images to what was just drawn. */
void canvas_draw_over(struct canvas *canvas, const struct draw_list *list);

/* Between frames: frees every texture that can be made again, but for the canvas itself. */
void canvas_shed(struct canvas *canvas);
/* Between frames. It sheds if need be, and is left empty if there is still no memory. */
bool canvas_resize(struct canvas *canvas, int width, int height);

#endif
