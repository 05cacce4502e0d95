#ifndef RENDER_PRESENT_H
#define RENDER_PRESENT_H

#include "output/buffer.h"
#include "render/canvas.h"
#include "render/looks/filter.h"
#include "render/looks/last_pass.h"
#include "render/precompile.h"
#include "render/table_cache.h"

/* The last pass: scales and turns the canvas, with its output effect, and rounds its colours. */
struct presenter {
	struct batch *batch;
	struct filter *filter;
	enum scanstage_format format, scanout_format;
	struct program programs[PRESENT_VARIANTS]; /* each made when it is first wanted */
	struct table_cache *tables;                /* for INDEXED8 only */
	struct texture thresholds, levels;         /* see dither.h */
	struct texture rounded; /* the canvas in the viewer's colours, or its halo */
	struct buffer_content rounded_content;
	struct lamp lamp;

	/* From presenter_choose. */
	const struct draw_list *list; /* NULL unless it has an output effect */
	uint64_t effect;              /* a hash of that */
	bool dithers;
	struct table_texture *table;
	uint64_t colors; /* a hash of the last two */
};

/* Needs presenter_finish even if it fails. */
bool presenter_init(struct presenter *presenter, struct filter *filter,
                    enum scanstage_format format, enum scanstage_format scanout_format,
                    struct error *error);
void presenter_finish(struct presenter *presenter);

/* Takes the list's output effect, palette and dither for the calls that follow. */
void presenter_choose(struct presenter *presenter, const struct draw_list *list);
/* A hash of all but the canvas that goes into a frame. `placement` is from canvas to buffer. */
uint64_t presenter_look(const struct presenter *presenter, const struct affine *placement);
/* How many passes it takes: none if it would only copy the canvas. */
int presenter_count_passes(const struct presenter *presenter, const struct draw_list *list,
                           const struct affine *placement, const struct output_buffer *buffer);
/*
 * Whether the list is one frame of YUV and no more, which one pass can convert, place and round.
 * The colours may be a level from those that the canvas would lead to.
 */
bool presenter_takes_frame(const struct presenter *presenter, const struct draw_list *list,
                           const struct affine *placement);
/* The part of `buffer` that shows what has changed on the canvas since `version`. */
struct region presenter_damage(const struct presenter *presenter, const struct damage *damage,
                               uint64_t version, const struct affine *placement,
                               const struct output_buffer *buffer);
/* Draws `region` of the buffer, which `framebuffer` stands for. */
void presenter_draw(struct presenter *presenter, struct canvas *canvas,
                    const struct affine *placement, const struct output_buffer *buffer,
                    GLuint framebuffer, const struct region *region);
/* The same from a texture of the buffer's size. */
void presenter_copy(struct presenter *presenter, struct texture *screen, GLuint framebuffer,
                    const struct region *region);
/* The texel that it puts around the canvas. */
struct color presenter_border(const struct presenter *presenter);

/* Compiles a variant and draws with it, if frames can need it. The error is the compiler's. */
bool presenter_precompile(struct presenter *presenter, struct precompiler *precompiler,
                          unsigned variant, struct error *error);

#endif
