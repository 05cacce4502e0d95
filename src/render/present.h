#ifndef RENDER_PRESENT_H
#define RENDER_PRESENT_H

#include "render/batch.h"
#include "render/renderer.h"
#include "render/table_cache.h"

/* The last pass with one way of reading the canvas. Variants that are never needed stay empty. */
struct present_programs {
	uint64_t serial; /* of an effect's shader, which is built in and so never goes away */
	struct program variants[4];
};

/* The last pass: scales and turns the canvas, runs the output effect, and quantises. */
struct presenter {
	enum scanstage_format format, scanout_format;
	struct present_programs whole_scale, fractional_scale;
	ARRAY(struct present_programs) effects;
	struct table_cache *tables; /* for INDEXED8 only */

	/* From presenter_choose. */
	uint64_t effect; /* a serial, or 0 */
	bool dithers;
	struct table_texture *table;
};

/* A framebuffer that takes a part of the output. */
struct present_target {
	GLuint framebuffer;
	enum scanstage_format format; /* with 8 bits a pixel, an RGBA texel holds four */
	struct box area;              /* its x is a multiple of 4 */
};

/* Needs presenter_finish even if it fails. */
bool presenter_init(struct presenter *presenter, enum scanstage_format format,
                    enum scanstage_format scanout_format, struct error *error);
void presenter_finish(struct presenter *presenter);

/* Compiles an effect for the whole output, and draws with it once. The error is the compiler's. */
const struct program *presenter_warm_up(struct presenter *presenter, struct batch *batch,
                                        const struct shader *shader, struct error *error);
/* Takes the list's output effect, palette and dither for the draws that follow. */
void presenter_choose(struct presenter *presenter, const struct draw_list *list);

/* The target's format is the scanout format, or that of presenter_capture_format. */
void presenter_draw(struct presenter *presenter, struct batch *batch, struct texture *canvas,
                    const struct presentation *presentation, const struct present_target *target);
/* What to draw into an RGBA texture, to read it back in the presenter's format. */
enum scanstage_format presenter_capture_format(const struct presenter *presenter);

#endif
