#ifndef RENDER_RENDERER_H
#define RENDER_RENDERER_H

#include "draw/list.h"
#include "draw/region.h"
#include "output/buffer.h"
#include "render/stats.h"

/* Draws lists into an output's buffers, with a GLES 2.0 context of its own. */
struct renderer;

struct renderer_settings {
	struct gbm_device *gbm; /* the output's */
	bool in_software;
	int width, height; /* of the largest buffer */
	/* The viewer sees the colours of `format`, through buffers of that format or another. */
	enum scanstage_format format, scanout_format;
	size_t texture_budget; /* past it, unused pictures lose their textures; 0: the default */
};

/* Draws the list into one buffer. */
struct render_job {
	struct output_buffer *buffer; /* of the output's size, if the list has screen views */
	struct affine placement;      /* from the canvas to the buffer */
	/* If set, gives a list of colours and images to go on top, which no figure counts. */
	const struct draw_list *(*overlay)(void *data, unsigned draw_calls);
	void *data;
	struct region drawn; /* becomes the part of the buffer that was out of date */
};

struct renderer *renderer_create(const struct renderer_settings *settings, struct error *error);
/* After the buffers that it has drawn into. */
void renderer_destroy(struct renderer *renderer);

/* The driver's name for itself. */
const char *renderer_name(const struct renderer *renderer);
const char *renderer_version(const struct renderer *renderer);
bool renderer_is_software(const struct renderer *renderer);

/*
 * Compiles an effect ahead of its first frame. `report` may be NULL. The error is the compiler's.
 */
bool renderer_prepare_shader(struct renderer *renderer, struct shader *shader,
                             struct shader_report *report, struct error *error);
/* Does that for one of its own programs, counted from 0. Returns false past the last. */
bool renderer_warm_up(struct renderer *renderer, size_t index);

/* Whether the driver has memory for one of this size, once all that can be freed has been. */
bool renderer_fits_canvas(struct renderer *renderer, int width, int height);
bool renderer_fits_image(struct renderer *renderer, const struct image *image);
/* Compiles the shaders that the model needs. */
bool renderer_prepare_model(struct renderer *renderer, const struct model *model,
                            struct error *error);
bool renderer_is_ready_for_model(const struct renderer *renderer, const struct model *model);
/* Whether that is known already. These call no GL. */
bool renderer_surely_fits_canvas(const struct renderer *renderer, int width, int height);
bool renderer_surely_fits_image(const struct renderer *renderer, const struct image *image);
/* Between frames: frees every texture that can be made again. */
void renderer_shed(struct renderer *renderer);
/* The same for those that the last frame could do without. */
void renderer_shed_idle(struct renderer *renderer);
/* Whether parts of the last frame were coarse or left out for want of memory. */
bool renderer_is_starved(const struct renderer *renderer);
/* Whether off-screen pictures were among those. */
bool renderer_lacks_pictures(const struct renderer *renderer);
/* Right after renderer_draw: appends them. */
void renderer_list_shortfalls(const struct renderer *renderer, shortfall_array *shortfalls);
/* Whether any were coarse for want of time. */
bool renderer_is_behind(const struct renderer *renderer);
/* Gives the list's images their textures, ahead of its first frame. */
void renderer_upload(struct renderer *renderer, const struct draw_list *list);

/* Takes the list that the next three calls are about, and finds what it changes. */
void renderer_set_list(struct renderer *renderer, const struct draw_list *list);
/* The same for XRGB8888 buffers, and with no rounding. The list has no screen views or effect. */
void renderer_set_bare_list(struct renderer *renderer, const struct draw_list *list);
/* Its palette, or NULL unless the format is INDEXED8. */
const struct scanstage_palette *renderer_palette(const struct renderer *renderer);
/* What a buffer holds once the list is drawn into it. */
struct buffer_content renderer_content(const struct renderer *renderer,
                                       const struct affine *placement);
/* Draws only what the buffer lacks. It fails if GL cannot use the buffer. */
bool renderer_draw(struct renderer *renderer, struct render_job *job, struct error *error);
/* Makes all that was drawn so far out of date. */
void renderer_forget(struct renderer *renderer);

/* Copies a buffer to packed rows of its size and format. It waits for the GPU. */
bool renderer_read(struct renderer *renderer, struct output_buffer *buffer,
                   const struct scanstage_buffer *to, struct error *error);

size_t renderer_texture_bytes(const struct renderer *renderer);
/* Of the last renderer_draw. */
struct render_stats renderer_stats(const struct renderer *renderer);

#endif
