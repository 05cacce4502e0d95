#ifndef FRAME_PAINTER_H
#define FRAME_PAINTER_H

#include "frame/overlay.h"
#include "frame/screen.h"
#include "output/output.h"
#include "render/renderer.h"

/* An output with its renderer: turns stages into pixels. A NULL stage is black. */
struct painter {
	struct output *output;
	struct renderer *renderer;
	size_t texture_budget;
	enum scanstage_format format; /* what the viewer sees; the output's may be wider */
	enum scaling scaling;
	int quarter_turns;
	double aspect;
	struct overlay *overlay; /* owned; NULL while it is off */
	bool is_starved;         /* of texture memory, as the log has been told */
	size_t warmed;           /* how many steps of the renderer's warm-up are done */

	/* From painter_set_stage. */
	struct draw_list list;
	const struct stage *stage;
	struct affine placement;

	struct output_buffer *offscreen; /* for captures; may be NULL */
	struct render_stats stats;       /* of the last frame that was drawn or written */
};

enum painted {
	PAINTED_FRAME,
	PAINTED_NOTHING, /* since the frame would equal the last */
	PAINTED_FAILURE,
};

/* It can draw once it has taken an output. */
void painter_init(struct painter *painter, const struct screen_settings *settings);
/* Takes over `output` even if it fails, in which case it keeps the one that it had. */
bool painter_take_output(struct painter *painter, struct output *output, struct error *error);
void painter_finish(struct painter *painter);

/* What screen_area gives. */
struct box painter_area(const struct painter *painter);
/* The width of one of the output's pixels over its height. */
double painter_pixel_aspect(const struct painter *painter);
struct affine painter_placement(const struct painter *painter, const struct stage *stage);
bool painter_lets_plane_scale(const struct painter *painter);

/* Draws the stage as the output's next frame, ready to commit. */
enum painted painter_draw(struct painter *painter, struct stage *stage, struct output_state *frame,
                          struct error *error);
/* Starts a frame that is to be written. It has the whole screen if the output refuses `scanout`. */
bool painter_begin(struct painter *painter, struct scanout scanout, struct output_state *frame,
                   struct error *error);
/* Gives the stage's pictures their textures, ahead of its first frame. */
void painter_upload(struct painter *painter, struct stage *stage);

/* The steps of painter_draw, for capture.c. The rest are about the last stage that was set. */
void painter_set_stage(struct painter *painter, struct stage *stage);
/* The smallest that would show it, if a plane could do whatever the output's is asked to. */
struct scanout painter_scanout(const struct painter *painter, bool plane_scales);
/* Whether the output's latest frame shows it. */
bool painter_is_current(const struct painter *painter);
/* Draws it into a buffer that has the size of `scanout`. */
bool painter_render(struct painter *painter, struct output_buffer *buffer, struct scanout scanout,
                    struct region *drawn, struct error *error);

#endif
