#ifndef RENDER_CANVAS_H
#define RENDER_CANVAS_H

#include "output/buffer.h"
#include "render/damage.h"
#include "render/drawer/drawer.h"

/* Draws a draw list: first its off-screen pictures, and then what has changed of the rest. */
struct canvas {
	struct drawer drawer;
	struct damage damage, screen_damage;
	struct texture texture; /* for frames that need a last pass */
	uint64_t version;       /* of the texture; see `damage` */
	ARRAY(size_t) pictures; /* of one round */
	ARRAY(struct box) boxes;
	ARRAY(struct draw_key) order, sort_space;
	bool lacks_pages; /* for off-screen pictures, when it was last drawn */
	bool is_whole;    /* there was memory for all of the last frame */
};

/* Needs canvas_finish even if it fails. */
bool canvas_init(struct canvas *canvas, const struct egl *egl, struct batch *batch,
                 struct error *error);
void canvas_finish(struct canvas *canvas);

/* `list` was the last that `damage` was given. `framebuffer` has its size, and holds `version`. */
void canvas_draw_on(struct canvas *canvas, const struct draw_list *list, GLuint framebuffer,
                    uint64_t version);
/* The same on its own texture. */
void canvas_draw(struct canvas *canvas, const struct draw_list *list);

/* Draws `region` of a buffer for a list that presenter_takes_frame, with no canvas between. */
void canvas_draw_through(struct canvas *canvas, const struct draw_list *list,
                         const struct affine *placement, const struct output_buffer *buffer,
                         GLuint framebuffer, const struct region *region);

/* In place of those, for a list with no views on its canvas. */
void canvas_draw_pictures(struct canvas *canvas, const struct draw_list *list);
/*
 * After any of them: adds the list's screen views to `region`, whose boxes do not overlap. The
 * canvas has been shown in `covered`, and the rest is `around`.
 */
void canvas_draw_screen(struct canvas *canvas, GLuint framebuffer, const struct region *region,
                        struct box covered, struct color around);

/* Adds a list of colours and images to all of what was just drawn. */
void canvas_draw_over(struct canvas *canvas, const struct draw_list *list);

/* Between frames: frees every texture that can be made again, but for the canvas itself. */
void canvas_shed(struct canvas *canvas);
/* Between frames. It sheds if need be, and is left empty if there is still no memory. */
bool canvas_resize(struct canvas *canvas, int width, int height);

#endif
