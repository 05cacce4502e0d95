#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include <scanstage/buffer.h>

#include "base/error.h"
#include "draw/list.h"

/* Draws with GLES 2.0. Every call needs the context that was current when it was created. */
struct renderer;

/* How a canvas appears on an output. */
struct presentation {
	int width, height;       /* of the output */
	struct affine placement; /* from the canvas to the output */
};

struct render_stats {
	unsigned draw_calls, target_switches, vertices;
};

/* The viewer sees the colours of `format`, through buffers of that format or a wider one. */
struct renderer *renderer_create(enum scanstage_format format, enum scanstage_format scanout_format,
                                 struct error *error);
void renderer_destroy(struct renderer *renderer);

/* The driver's name for itself, which shows whether Mesa fell back to software. */
const char *renderer_name(const struct renderer *renderer);

/*
 * Compiles an effect ahead of its first frame. `report` may be NULL. The error is the compiler's.
 */
bool renderer_prepare_shader(struct renderer *renderer, struct shader *shader,
                             struct shader_report *report, struct error *error);

/* Whether the driver has memory for one of this size, once all that can be freed has been. */
bool renderer_fits_canvas(struct renderer *renderer, int width, int height);
bool renderer_fits_image(struct renderer *renderer, const struct image *image);
/* Whether parts of the last frame were left out for want of memory. */
bool renderer_is_starved(const struct renderer *renderer);

/* Draws the canvas, and starts the counts of a new frame. */
void renderer_draw(struct renderer *renderer, const struct draw_list *list);
/* Adds a list of colours and images to the canvas, and leaves it out of the counts. */
void renderer_draw_over(struct renderer *renderer, const struct draw_list *list);
/* The palette of the canvas that was drawn last, or NULL unless the format is INDEXED8. */
const struct scanstage_palette *renderer_palette(const struct renderer *renderer);
/* Puts the canvas on the output's framebuffer. At 8 bits a pixel, each RGBA texel takes four. */
void renderer_present(struct renderer *renderer, const struct presentation *presentation,
                      unsigned framebuffer);
/* The same picture in memory, in the viewer's format and with its palette. It waits for the GPU. */
void renderer_capture(struct renderer *renderer, const struct presentation *presentation,
                      const struct scanstage_buffer *to);

/* Pictures that a frame does not need lose their textures once all take more than this. */
void renderer_set_texture_budget(struct renderer *renderer, size_t bytes);
size_t renderer_texture_bytes(const struct renderer *renderer);

struct render_stats renderer_stats(const struct renderer *renderer);

#endif
